/*
 * @test
 * @summary A retransformation offers InnerClasses entries without names and flags
 * @modules java.instrument jdk.jdeps
 * @run driver AgentJar
 * @run main/othervm -javaagent:agent.jar Main
 */

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.spi.ToolProvider;

public class Main implements ClassFileTransformer {
    private static Instrumentation agent;
    private static byte[] offered;

    static class Subject {
        protected static final class Member {}
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        if (old == Subject.class) {
            offered = file;
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        Class<?> loaded = Subject.class;
        agent.addTransformer(new Main(), true);
        agent.retransformClasses(loaded);
        Files.write(Paths.get("Offered.class"), offered);
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text);
        ToolProvider.findFirst("javap").orElseThrow().run(writer, writer, "-v", "Offered.class");
        String entries = text.toString().substring(text.toString().indexOf("InnerClasses:"));
        if (!entries.contains("protected static final") || !entries.contains("Member=class")) {
            throw new AssertionError("the entry of Member has changed:\n" + entries);
        }
    }
}
