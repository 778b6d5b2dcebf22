import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Puts a call at the start of a method that has no branches, in a class that has no fields. */
final class Splicer {
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int METHOD_REF = 10;
    private static final int NAME_AND_TYPE = 12;
    private static final int INVOKESTATIC = 0xb8;

    private final ByteBuffer in;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(bytes);

    Splicer(byte[] classFile) {
        in = ByteBuffer.wrap(classFile);
    }

    /** The class, with {@code method} calling the static {@code owner.callee()} first. */
    byte[] callFirst(String method, String owner, String callee) throws IOException {
        copy(8);
        String[] texts = new String[in.getChar()];
        out.writeShort(texts.length + 6);
        for (int index = 1; index < texts.length; index++) {
            texts[index] = copyConstant();
        }
        int calleeRef = addMethodRef(texts.length, owner, callee);
        copy(6);
        copy(2 * copyShort());
        if (copyShort() != 0) {
            throw new IOException("the class has fields");
        }
        for (int methods = copyShort(); methods > 0; methods--) {
            copy(2);
            boolean wanted = method.equals(texts[copyShort()]);
            copy(2);
            for (int attributes = copyShort(); attributes > 0; attributes--) {
                boolean isCode = "Code".equals(texts[copyShort()]);
                byte[] content = read(in.getInt());
                content = wanted && isCode ? withCall(content, calleeRef) : content;
                out.writeInt(content.length);
                out.write(content);
            }
        }
        copy(in.remaining());
        return bytes.toByteArray();
    }

    /** The Code attribute with the call, and without its debug tables, whose offsets are stale. */
    private static byte[] withCall(byte[] code, int calleeRef) {
        int length = ByteBuffer.wrap(code).getInt(4);
        return ByteBuffer.allocate(8 + 3 + length + 4)
                .put(code, 0, 4)
                .putInt(3 + length)
                .put((byte) INVOKESTATIC)
                .putShort((short) calleeRef)
                .put(code, 8, length)
                .array();
    }

    private int addMethodRef(int first, String owner, String name) throws IOException {
        for (String text : new String[] {owner, name, "()V"}) {
            out.write(UTF8);
            out.writeUTF(text);
        }
        addConstant(CLASS, first);
        addConstant(NAME_AND_TYPE, first + 1, first + 2);
        addConstant(METHOD_REF, first + 3, first + 4);
        return first + 5;
    }

    private void addConstant(int tag, int... indices) throws IOException {
        out.write(tag);
        for (int index : indices) {
            out.writeShort(index);
        }
    }

    /** Returns the constant's text, if it is one. */
    private String copyConstant() throws IOException {
        int tag = copy(1)[0];
        if (tag == UTF8) {
            return new String(copy(copyShort()), StandardCharsets.UTF_8);
        }
        if (tag != CLASS && tag != METHOD_REF && tag != NAME_AND_TYPE) {
            throw new IOException("the class has a constant with tag " + tag);
        }
        copy(tag == CLASS ? 2 : 4);
        return null;
    }

    private int copyShort() throws IOException {
        return ByteBuffer.wrap(copy(2)).getChar();
    }

    private byte[] copy(int count) throws IOException {
        byte[] part = read(count);
        out.write(part);
        return part;
    }

    private byte[] read(int count) {
        byte[] part = new byte[count];
        in.get(part);
        return part;
    }
}
