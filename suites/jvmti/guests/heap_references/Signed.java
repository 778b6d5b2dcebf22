package heap_references;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.ProtectionDomain;

/** Defines a class that has a loader, signers and a protection domain of its own. */
public final class Signed extends ClassLoader {
    static Signed loader = new Signed();
    static Object[] signers = {"signer"};
    static ProtectionDomain domain = new ProtectionDomain(null, null);
    static Class<?> subject;
    static Object literal;

    private Signed() {
        super(Signed.class.getClassLoader());
    }

    static void define() throws IOException, ReflectiveOperationException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Signed.class.getResourceAsStream("Signed$Subject.class")) {
            for (int next = in.read(); next >= 0; next = in.read()) {
                bytes.write(next);
            }
        }
        subject = loader.defineClass(null, bytes.toByteArray(), 0, bytes.size(), domain);
        loader.setSigners(subject, signers);
        literal = subject.getMethod("literal").invoke(null);
        subject.getMethod("classLiteral").invoke(null);
    }

    public interface Inherited {}

    public interface First extends Inherited {}

    public interface Second {}

    public static class Parent implements Inherited {}

    public static final class Mentioned {}

    public static final class Subject extends Parent implements First, Second {
        public static Object literal() {
            return "a literal of Subject";
        }

        public static Object classLiteral() {
            return Mentioned.class;
        }
    }
}
