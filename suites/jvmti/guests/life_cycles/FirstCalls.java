package life_cycles;

import conform.Agent;
import conform.ClassFiles;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.function.Supplier;

/** Loads its nested classes anew, so that each call among them is the first. */
public final class FirstCalls extends ClassLoader {
    private static final String NESTED = "life_cycles.FirstCalls$";

    private static String moment;

    private FirstCalls() {
        super(FirstCalls.class.getClassLoader());
    }

    static String[] play(String way, String momentToStopAt) throws ReflectiveOperationException {
        moment = momentToStopAt;
        return (String[]) new FirstCalls().loadClass(NESTED + "Caller").getMethod(way).invoke(null);
    }

    public static boolean reach(String reached) {
        if (reached.equals(moment)) {
            Agent.checkpoint();
        }
        return true;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(NESTED)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        reach("Lookup");
        try {
            byte[] file = ClassFiles.read(FirstCalls.class, name);
            return defineClass(name, file, 0, file.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    /**
     * Each method makes one call twice, and gives its own version before and after the second result.
     * Its verification loads no class, since a redefinition verifies it while one is being loaded.
     */
    public static final class Caller {
        public static String[] statically() {
            String[] words = {"<old>", null, null};
            for (int count = 0; count < 2; count++) {
                words[1] = Base.fixed();
            }
            return end(words, "still <old>");
        }

        public static String[] byConstructor() {
            String[] words = {"<old>", null, null};
            for (int count = 0; count < 2; count++) {
                words[1] = new Heir().made;
            }
            return end(words, "still <old>");
        }

        public static String[] virtually() {
            String[] words = {"<old>", null, null};
            for (int count = 0; count < 2; count++) {
                words[1] = new Heir().inherited();
            }
            return end(words, "still <old>");
        }

        public static String[] bySuper() {
            String[] words = {"<old>", null, null};
            for (int count = 0; count < 2; count++) {
                words[1] = new Heir().overridden();
            }
            return end(words, "still <old>");
        }

        public static String[] byInterface() {
            String[] words = {"<old>", null, null};
            for (int count = 0; count < 2; count++) {
                words[1] = ((Face) Heir.create()).byDefault();
            }
            return end(words, "still <old>");
        }

        public static String[] byReflection() throws ReflectiveOperationException {
            String[] words = {"<old>", null, null};
            Method method = Base.class.getMethod("fixed");
            for (int count = 0; count < 2; count++) {
                words[1] = (String) method.invoke(null);
            }
            return end(words, "still <old>");
        }

        public static String[] byHandle() throws Throwable {
            String[] words = {"<old>", null, null};
            MethodType type = MethodType.methodType(String.class);
            MethodHandle handle = MethodHandles.lookup().findStatic(Heir.class, "fixed", type);
            for (int count = 0; count < 2; count++) {
                words[1] = (String) handle.invokeExact();
            }
            return end(words, "still <old>");
        }

        public static String[] byReference() {
            String[] words = {"<old>", null, null};
            for (int count = 0; count < 2; count++) {
                Supplier<String> reference = Base::fixed;
                words[1] = reference.get();
            }
            return end(words, "still <old>");
        }

        private static String[] end(String[] words, String last) {
            words[2] = last;
            return words;
        }
    }

    public interface Face {
        boolean IS_READY = reach("Initialiser");

        default String byDefault() {
            return "Face <old>";
        }
    }

    public static class Base {
        static final boolean IS_READY = reach("Initialiser");

        final String made;

        Base() {
            made = "Base <old>";
        }

        public static String fixed() {
            return "Base <old>";
        }

        String inherited() {
            return "Base <old>";
        }

        String overridden() {
            return "Base <old>";
        }
    }

    public static final class Heir extends Base implements Face {
        static final boolean IS_READY = reach("Initialiser");

        static Object create() {
            return new Heir();
        }

        @Override
        String overridden() {
            return super.overridden();
        }
    }
}
