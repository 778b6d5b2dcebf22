package agents;

import conform.ClassFiles;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Reads class files, and changes their text constants. */
public final class Bytes {
    static final String TRAIL = "trail:";

    private Bytes() {}

    /** The file of a class, which is not loaded for this. */
    public static byte[] of(String name) throws IOException {
        return ClassFiles.read(Bytes.class, name);
    }

    public static byte[] specimen() throws IOException {
        return of("agents.Specimen");
    }

    /** The specimen under another name. */
    public static byte[] specimen(String name) throws IOException {
        return replace(specimen(), "agents/Specimen", name.replace('.', '/'));
    }

    /** A copy in which a whole constant has another text. */
    public static byte[] replace(byte[] file, String before, String after) {
        String text = latin1(file);
        String old = constant(before);
        int start = text.indexOf(old);
        if (start < 0) {
            throw new IllegalArgumentException("no constant " + before);
        }
        String changed = text.substring(0, start) + constant(after) + text.substring(start + old.length());
        return changed.getBytes(StandardCharsets.ISO_8859_1);
    }

    public static String trail(byte[] file) {
        String text = latin1(file);
        int start = text.indexOf(TRAIL);
        int length = text.charAt(start - 2) << 8 | text.charAt(start - 1);
        return text.substring(start + TRAIL.length(), start + length);
    }

    /** A copy whose trail is longer by these letters. */
    public static byte[] marked(byte[] file, String letters) {
        String before = TRAIL + trail(file);
        return replace(file, before, before + letters);
    }

    private static String constant(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(1);
        try {
            new DataOutputStream(bytes).writeUTF(text);
        } catch (IOException tooLong) {
            throw new UncheckedIOException(tooLong);
        }
        return latin1(bytes.toByteArray());
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
