package agents;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** Defines what it is given, so that a class can be loaded anew as often as needed. */
public final class Loader extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    public Loader() {}

    public Loader(ClassLoader parent) {
        super(parent);
    }

    /** A new copy of {@link Specimen}. */
    public static Class<?> specimen() throws IOException {
        return new Loader().copy("agents.Specimen");
    }

    /** Defines a class of the class path once more. */
    public Class<?> copy(String name) throws IOException {
        return define(name, Bytes.of(name));
    }

    public Class<?> define(String name, byte[] file) {
        return defineClass(name, file, 0, file.length);
    }

    public Class<?> define(String name, ByteBuffer file, ProtectionDomain domain) {
        return defineClass(name, file, domain);
    }
}
