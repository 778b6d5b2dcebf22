/*
 * @test
 * @summary The module of a transformed class does not read the agent's unnamed module
 * @modules java.instrument java.sql
 * @run driver AgentJar
 * @run main/othervm -javaagent:agent.jar Main
 */

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

public class Main {
    private static Instrumentation agent;

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    public static void main(String[] arguments) throws Exception {
        Class<?> subject = java.sql.Date.class;
        ClassFileTransformer transformer = new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain from, byte[] file) {
                String revised = new String(file, StandardCharsets.ISO_8859_1).replace("Date.java", "Gate.java");
                return name.equals("java/sql/Date") ? revised.getBytes(StandardCharsets.ISO_8859_1) : null;
            }
        };
        agent.addTransformer(transformer, true);
        agent.retransformClasses(subject);
        agent.removeTransformer(transformer);
        if (!subject.getModule().canRead(Main.class.getModule())) {
            throw new AssertionError(subject.getModule() + " does not read the agent's module");
        }
    }
}
