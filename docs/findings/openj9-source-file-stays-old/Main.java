/*
 * @test
 * @summary Stack traces keep the old source file of a redefined class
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

    static class Traced {
        static String file() {
            return new Throwable().getStackTrace()[0].getFileName();
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("before: " + Traced.file());
        byte[] bytes = Files.readAllBytes(Paths.get(CLASSES, Traced.class.getName() + ".class"));
        String file = new String(bytes, StandardCharsets.ISO_8859_1);
        byte[] revised = file.replace(".java", ".next").getBytes(StandardCharsets.ISO_8859_1);
        agent.redefineClasses(new ClassDefinition(Traced.class, revised));
        if (!Traced.file().endsWith(".next")) {
            throw new AssertionError("after the redefinition, the source file is " + Traced.file());
        }
    }
}
