/*
 * @test
 * @summary An interface call reaches another method after redefinitions have reordered the interface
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

    interface Forward {
        String first();

        String second();
    }

    interface Reverse {
        String second();

        String first();
    }

    static class Subject implements Forward {
        @Override
        public String first() {
            return "first";
        }

        @Override
        public String second() {
            return "second";
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    private static void redefineAs(String name) throws Exception {
        byte[] bytes = Files.readAllBytes(Paths.get(CLASSES, "Main$" + name + ".class"));
        String file = new String(bytes, StandardCharsets.ISO_8859_1).replace(name, "Forward");
        agent.redefineClasses(new ClassDefinition(Forward.class, file.getBytes(StandardCharsets.ISO_8859_1)));
    }

    public static void main(String[] arguments) throws Exception {
        Forward subject = new Subject();
        redefineAs("Reverse");
        redefineAs("Forward");
        String answer = subject.first();
        if (!answer.equals("first")) {
            throw new AssertionError("a call of first() has run " + answer + "()");
        }
    }
}
