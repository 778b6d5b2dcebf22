/*
 * @test
 * @summary A redefinition may remove the Record attribute
 * @requires jdk.version.major >= 16
 * @modules java.instrument
 * @run driver AgentJar
 * @run main/othervm -javaagent:agent.jar Main
 */

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

public class Main {
    private static final String CLASSES = System.getProperty("test.classes", ".");
    private static Instrumentation agent;

    record Point(int x) {}

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = Files.readAllBytes(Paths.get(CLASSES, Point.class.getName() + ".class"));
        String file = new String(bytes, StandardCharsets.ISO_8859_1);
        // The attribute gets an unknown name. The length in front keeps java/lang/Record from matching.
        byte[] revised = file.replace("\0\6Record", "\0\6Unused").getBytes(StandardCharsets.ISO_8859_1);
        try {
            agent.redefineClasses(new ClassDefinition(Point.class, revised));
        } catch (UnsupportedOperationException due) {
            return;
        }
        throw new AssertionError("the redefinition was accepted, and isRecord returns " + Point.class.isRecord());
    }
}
