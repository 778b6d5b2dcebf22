import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.ProtectionDomain;

/** An agent that reads the file that its option names, obeys it, and writes over it. */
public final class Tool implements ClassFileTransformer {
    private Tool() {}

    public static void premain(String option, Instrumentation instrumentation) throws IOException {
        Path file = Paths.get(option);
        byte[] orders = Files.readAllBytes(file);
        if (new String(orders, "UTF-8").startsWith("transform")) {
            instrumentation.addTransformer(new Tool());
        }
        Files.write(file, (new String(orders, "UTF-8") + " done").getBytes("UTF-8"));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return null;
    }
}
