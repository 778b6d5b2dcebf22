/*
 * @test
 * @summary A redefinition does not update the type parameters that reflection has cached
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
    private static Instrumentation instrumentation;

    static class Before<Old> {}

    static class Second<New> {}

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void main(String[] arguments) throws Exception {
        // Without this line, the answer after the redefinition is right.
        System.out.println("before: " + Before.class.getTypeParameters()[0]);
        byte[] bytes = Files.readAllBytes(Paths.get(Main.class.getResource("Main$Second.class").toURI()));
        String file = new String(bytes, StandardCharsets.ISO_8859_1);
        byte[] changed = file.replace("Second", "Before").getBytes(StandardCharsets.ISO_8859_1);
        instrumentation.redefineClasses(new ClassDefinition(Before.class, changed));
        String name = Before.class.getTypeParameters()[0].getName();
        if (!name.equals("New")) {
            throw new AssertionError("after the redefinition, the type parameter is " + name);
        }
    }
}
