package out_of_memory;

import conform.Report;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/**
 * Defines classes until that fails and then drops them, as often as its second argument says.
 * The first names the pool to fill, "Metaspace" or "Compressed Class Space".
 */
public final class MetaspaceExhaustion {
    private static final int CONSTANTS = 8000;
    private static final int METHODS = 4000;
    private static final int TOO_MANY = 2000;

    private static Loader held;

    private MetaspaceExhaustion() {}

    private static final class Loader extends ClassLoader {
        final Loader previous;

        Loader(ClassLoader parent, Loader previous, byte[] bytes) {
            super(parent);
            this.previous = previous;
            defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] arguments) throws IOException {
        MemoryPoolMXBean pool = null;
        for (MemoryPoolMXBean candidate : ManagementFactory.getMemoryPoolMXBeans()) {
            pool = candidate.getName().equals(arguments[0]) ? candidate : pool;
        }
        // Nothing can be loaded once the pool is full.
        Report.fact("committed at first", pool.getUsage().getCommitted());
        for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
            OutOfMemoryError error = exhaust(arguments[0].equals("Metaspace"));
            long committed = pool.getUsage().getCommitted();
            int classes = 0;
            for (; held != null; held = held.previous) {
                classes++;
            }
            Report.fact("error", error.getMessage());
            Report.fact("classes", classes);
            Report.fact("committed", committed);
        }
    }

    /** Constants lie outside the class space, and the table of inherited methods inside it. */
    static OutOfMemoryError exhaust(boolean withConstants) throws IOException {
        int methods = withConstants ? 0 : METHODS;
        Loader base = new Loader(null, null, classFile("Base", "java/lang/Object", 0, methods));
        byte[] bytes = classFile("Filler", "Base", withConstants ? CONSTANTS : 0, 0);
        try {
            for (int i = 0; i < TOO_MANY; i++) {
                held = new Loader(base, held, bytes);
            }
            throw new IllegalStateException("far more classes fit than the limit allows");
        } catch (OutOfMemoryError error) {
            return error;
        }
    }

    static void letGo() {
        held = null;
    }

    /** A class with that many integer constants and native methods. */
    private static byte[] classFile(String name, String parent, int constants, int methods)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(0xCAFEBABE_0000_0034L);
        out.writeShort(6 + methods + constants);
        writeText(out, name);
        writeText(out, parent);
        writeText(out, "()V");
        out.write(new byte[] {7, 0, 1, 7, 0, 2}); // The two classes, at 4 and 5.
        for (int i = 0; i < methods; i++) {
            writeText(out, "m".concat(Integer.toString(i)));
        }
        byte[] integer = {3, 0, 0, 0, 0};
        for (int i = 0; i < constants; i++) {
            bytes.write(integer, 0, integer.length);
        }
        out.write(new byte[] {0, 1, 0, 4, 0, 5, 0, 0, 0, 0}); // Public; no interfaces or fields.
        out.writeShort(methods);
        for (int i = 0; i < methods; i++) {
            out.writeLong(0x0101_0000_0003_0000L | (long) (6 + i) << 32);
        }
        out.writeShort(0);
        return bytes.toByteArray();
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        out.writeByte(1);
        out.writeUTF(text);
    }
}
