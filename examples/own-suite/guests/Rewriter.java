// requires: library.asm
import conform.Report;
import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Takes the class that its argument names through ASM. */
public final class Rewriter {
    static byte[] copy(InputStream original) throws IOException {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(original).accept(writer, 0);
        return writer.toByteArray();
    }

    public static void main(String[] arguments) throws IOException {
        try (InputStream original = Rewriter.class.getResourceAsStream(arguments[0] + ".class")) {
            Report.fact("name", new ClassReader(copy(original)).getClassName());
        }
    }
}
