/*
 * @test
 * @summary Heap walks omit the signers of a class, and misreport its constants and its superclass
 * @run main/othervm/native -agentlib:Openj9WalkOmitsPartsOfAClass Main
 */

import java.io.InputStream;

public class Main extends ClassLoader {
    public static class Subject extends Thread {
        public static Object literal() {
            return "a literal";
        }
    }

    private static native int faultsIn(Class<?> subject, Object literal);

    public static void main(String[] arguments) throws Exception {
        Main loader = new Main();
        Class<?> subject;
        try (InputStream file = getSystemResourceAsStream(Subject.class.getName() + ".class")) {
            byte[] bytes = file.readAllBytes();
            subject = loader.defineClass(null, bytes, 0, bytes.length);
        }
        loader.setSigners(subject, new Object[] {"a signer"});
        int faults = faultsIn(subject, subject.getMethod("literal").invoke(null));
        if (faults != 0) {
            throw new AssertionError(faults + " of 3 references are missing or wrong");
        }
    }
}
