import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The rows of {@code scan --mode=allocationCount} for one jar, unsorted, by ASM on all cores. */
public final class AsmCounter extends ClassVisitor {
    private static final String[] PRIMITIVES = {"boolean", "char", "float", "double", "byte", "short", "int", "long"};
    private static final Map<String, LongAdder> COUNTS = new ConcurrentHashMap<>();

    private AsmCounter() {
        super(Opcodes.ASM9);
    }

    private static void count(String instruction, String type) {
        String row = '"' + instruction + "\",\"" + type.replace('/', '.') + "\",";
        COUNTS.computeIfAbsent(row, absent -> new LongAdder()).increment();
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitTypeInsn(int opcode, String type) {
                if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
                    count(opcode == Opcodes.NEW ? "new" : "anewarray", type);
                }
            }

            @Override
            public void visitIntInsn(int opcode, int operand) {
                if (opcode == Opcodes.NEWARRAY) {
                    count("newarray", PRIMITIVES[operand - Opcodes.T_BOOLEAN]);
                }
            }

            @Override
            public void visitMultiANewArrayInsn(String type, int dimensions) {
                count("multianewarray", type);
            }
        };
    }

    private static void scan(ZipFile jar, ZipEntry entry) {
        try (InputStream bytes = jar.getInputStream(entry)) {
            new ClassReader(bytes).accept(new AsmCounter(), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (ZipFile jar = new ZipFile(arguments[0])) {
            jar.stream().parallel().filter(entry -> entry.getName().endsWith(".class")).forEach(entry -> scan(jar, entry));
        }
        StringBuilder rows = new StringBuilder();
        COUNTS.forEach((row, count) -> rows.append(row).append(count).append('\n'));
        System.out.print(rows);
    }
}
