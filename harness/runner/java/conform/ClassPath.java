package conform;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The classes on a program's class path and module path, whether or not it loads them. */
final class ClassPath {
    private static final String ENDING = ".class";

    private final Set<String> names = new TreeSet<>();
    private final Set<File> visited = new HashSet<>();

    private ClassPath() {}

    static Set<String> names() throws IOException {
        ClassPath path = new ClassPath();
        String classPath = System.getProperty("java.class.path", "");
        // A program that is started as a module has an empty class path, which is no folder.
        if (!classPath.isEmpty() || System.getProperty("jdk.module.main") == null) {
            for (String entry : classPath.split(File.pathSeparator, -1)) {
                path.add(new File(entry.isEmpty() ? "." : entry), "");
            }
        }
        for (String entry : System.getProperty("jdk.module.path", "").split(File.pathSeparator)) {
            File[] modules = new File(entry, "module-info.class").exists() ? null : new File(entry).listFiles();
            for (File module : modules == null ? new File[] {new File(entry)} : modules) {
                path.add(module, "");
            }
        }
        return path.names;
    }

    static byte[] read(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ENDING)) {
            if (in == null) {
                throw new FileNotFoundException(name);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int length; (length = in.read(buffer)) >= 0; ) {
                bytes.write(buffer, 0, length);
            }
            return bytes.toByteArray();
        }
    }

    private void add(File file, String folders) throws IOException {
        if (file.getPath().isEmpty() || !visited.add(file.getCanonicalFile())) {
            return;
        }
        File[] children = file.listFiles();
        if (children == null) {
            addJar(file);
            return;
        }
        for (File child : children) {
            if (!child.isDirectory()) {
                addFile(folders + child.getName());
            } else if (!child.getName().contains(".")) {
                add(child, folders + child.getName() + "/");
            }
        }
    }

    private void addJar(File file) {
        try (JarFile jar = new JarFile(file)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                addFile(entry.getName());
            }
            Manifest manifest = jar.getManifest();
            String more = manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
            for (String entry : more == null ? Collections.<String>emptyList() : Arrays.asList(more.trim().split("\\s+"))) {
                add(new File(file.toURI().resolve(URI.create(entry))), "");
            }
        } catch (IOException | IllegalArgumentException unusable) {
            // The JVM passes over such an entry too.
        }
    }

    private void addFile(String path) {
        if (path.endsWith(ENDING) && !path.contains("-") && !path.startsWith("conform/")) {
            names.add(path.substring(0, path.length() - ENDING.length()).replace('/', '.'));
        }
    }

    /** Defines its own copies of some classes. */
    static final class Copier extends ClassLoader {
        private final Map<String, byte[]> files;

        Copier(Map<String, byte[]> files) {
            super(ClassLoader.getSystemClassLoader());
            this.files = files;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] file = files.get(name);
            if (file == null) {
                return super.loadClass(name, resolve);
            }
            synchronized (this) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, file, 0, file.length);
            }
        }
    }
}
