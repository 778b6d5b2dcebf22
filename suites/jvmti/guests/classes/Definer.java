package classes;

import conform.ClassFiles;
import java.io.IOException;
import java.security.ProtectionDomain;

/** A loader for class files that a case has made. */
public final class Definer extends ClassLoader {
    private final ProtectionDomain domain = new ProtectionDomain(null, null);

    private Definer() {
        super(Definer.class.getClassLoader());
    }

    public static Definer create() {
        return new Definer();
    }

    /** The file of a class such as {@code java/lang/String}. */
    public static byte[] read(String name) throws IOException {
        return ClassFiles.read(Definer.class, name);
    }

    public static void initialize(Class<?> type) throws ClassNotFoundException {
        Class.forName(type.getName(), true, type.getClassLoader());
    }

    public Class<?> define(String name, byte[] bytes) {
        return defineClass(name, bytes, 0, bytes.length, domain);
    }

    /** Has the JVM ask this loader for a class. */
    public Class<?> initiate(String name) throws ClassNotFoundException {
        return Class.forName(name, false, this);
    }
}
