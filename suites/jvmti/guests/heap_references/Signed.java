package heap_references;

import conform.ClassFiles;
import java.io.IOException;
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
        byte[] bytes = ClassFiles.read(Signed.class, "heap_references.Signed$Subject");
        subject = loader.defineClass(null, bytes, 0, bytes.length, domain);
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
