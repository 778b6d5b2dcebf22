package class_search;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes jars, and has system class loaders of its own. */
public final class Search {
    /** Makes a jar beside the folder, with its name and its contents. */
    static void pack(String folder) throws IOException {
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(folder + ".jar"), new Manifest())) {
            add(jar, new File(folder), "");
        }
    }

    private static void add(JarOutputStream jar, File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            if (file.isDirectory()) {
                add(jar, file, prefix + file.getName() + "/");
            } else {
                jar.putNextEntry(new JarEntry(prefix + file.getName()));
                jar.write(Files.readAllBytes(file.toPath()));
            }
        }
    }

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
