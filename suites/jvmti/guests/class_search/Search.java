package class_search;

/** Classes for the cases about search paths, and system class loaders of their own. */
public final class Search {
    public static final class Shadowed {}

    public static final class Referrer {
        public static boolean resolves() {
            try {
                return Shadowed.class != null;
            } catch (NoClassDefFoundError missing) {
                return false;
            }
        }
    }

    public static class Closed extends ClassLoader {
        public Closed(ClassLoader parent) {
            super(parent);
        }
    }

    public static final class Appendable extends Closed {
        static String appended = "";

        public Appendable(ClassLoader parent) {
            super(parent);
        }

        private void appendToClassPathForInstrumentation(String path) {
            appended += path;
        }
    }
}
