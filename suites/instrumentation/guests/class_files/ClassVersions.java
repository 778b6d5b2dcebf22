import agents.Keeper;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;

/** Installs the class files that a case has prepared, and saves those that the JVM offers. */
final class ClassVersions {
    private ClassVersions() {}

    /** The root of a version's class files. */
    static File folder(String version) {
        return new File(System.getProperty("versions"), version);
    }

    static File file(File folder, String className) {
        return new File(folder, className.replace('.', '/') + ".class");
    }

    static byte[] read(String version, String className) throws IOException {
        return read(file(folder(version), className));
    }

    private static byte[] read(File file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            byte[] bytes = new byte[(int) in.length()];
            in.readFully(bytes);
            return bytes;
        }
    }

    static void save(File file, byte[] bytes) throws IOException {
        file.getAbsoluteFile().getParentFile().mkdirs();
        try (OutputStream out = new FileOutputStream(file)) {
            out.write(bytes);
        }
    }

    /** Installs a version of the classes in one call. The route is "Redefine" or "Retransform". */
    static void install(String route, String version, Class<?>... classes) throws Exception {
        byte[][] files = new byte[classes.length][];
        ClassDefinition[] definitions = new ClassDefinition[classes.length];
        for (int i = 0; i < classes.length; i++) {
            files[i] = read(version, classes[i].getName());
            definitions[i] = new ClassDefinition(classes[i], files[i]);
        }
        if (route.equals("Redefine")) {
            Keeper.agent(0).redefineClasses(definitions);
        } else {
            new Exchange(files, classes).retransform();
        }
    }

    /** One retransformation, which keeps what it is offered. */
    static final class Exchange implements ClassFileTransformer {
        final byte[][] offered;
        private final byte[][] answers;
        private final List<Class<?>> classes;

        /** An answer may be null. With no answers at all, each is a copy of what was offered. */
        Exchange(byte[][] answers, Class<?>... classes) {
            this.offered = new byte[classes.length][];
            this.answers = answers == null ? offered : answers;
            this.classes = Arrays.asList(classes);
        }

        void retransform() throws Exception {
            Keeper.agent(0).addTransformer(this, true);
            try {
                Keeper.agent(0).retransformClasses(classes.toArray(new Class<?>[0]));
            } finally {
                Keeper.agent(0).removeTransformer(this);
            }
        }

        @Override
        public byte[] transform(
                ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
            int index = classes.indexOf(type);
            // HotSpot also offers under that class what it loads meanwhile.
            if (index < 0 || !type.getName().replace('.', '/').equals(name)) {
                return null;
            }
            offered[index] = bytes.clone();
            return answers[index];
        }
    }

    /** Defines the classes in a folder itself, whether or not its parent has them. */
    static final class Loader extends ClassLoader {
        private final File folder;

        Loader(File folder) {
            this.folder = folder;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null || !file(folder, name).exists()) {
                return loaded != null ? loaded : super.loadClass(name, resolve);
            }
            try {
                byte[] bytes = read(file(folder, name));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
    }
}
