/*
 * @test
 * @summary A retransformation offers nop and iconst_0 for an ldc of 0
 * @modules java.instrument jdk.jdeps
 * @run driver AgentJar
 * @run main/othervm -javaagent:agent.jar Main
 */

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.spi.ToolProvider;

public class Main implements ClassFileTransformer {
    private static Instrumentation agent;
    private static byte[] offered;

    interface Subject {
        static int constant() {
            return 0x5a45524f;
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        if (old != null) {
            offered = file;
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        // Unlike Scala's compiler, javac writes no ldc for 0. So the constant, which reads "ZERO", is replaced.
        byte[] bytes = Files.readAllBytes(Paths.get(System.getProperty("test.classes", "."), "Main$Subject.class"));
        String file = new String(bytes, StandardCharsets.ISO_8859_1).replace("ZERO", "\0\0\0\0");
        Class<?> loaded = MethodHandles.lookup().defineClass(file.getBytes(StandardCharsets.ISO_8859_1));
        agent.addTransformer(new Main(), true);
        agent.retransformClasses(loaded);
        Files.write(Paths.get("Offered.class"), offered);
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text);
        ToolProvider.findFirst("javap").orElseThrow().run(writer, writer, "-c", "Offered.class");
        if (!text.toString().contains("ldc")) {
            throw new AssertionError("the code has changed:\n" + text);
        }
    }
}
