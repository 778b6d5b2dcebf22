package class_path;

import conform.Report;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;

/** Values for the property {@code java.system.class.loader}. */
public final class SystemLoaders {
    public static final class Appendable extends URLClassLoader {
        public Appendable(ClassLoader parent) {
            super(new URL[0], parent);
        }

        private void appendToClassPathForInstrumentation(String path) throws MalformedURLException {
            Report.fact("appended", path);
            addURL(new File(path).toURI().toURL());
        }
    }

    public static final class Closed extends ClassLoader {
        public Closed(ClassLoader parent) {
            super(parent);
        }
    }

    private SystemLoaders() {}
}
