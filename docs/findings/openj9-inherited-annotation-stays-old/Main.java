/*
 * @test
 * @summary A subclass keeps the old inherited annotation of a redefined superclass
 * @modules java.instrument
 * @run driver AgentJar
 * @run main/othervm -javaagent:agent.jar Main
 */

import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

public class Main {
    private static final String CLASSES = System.getProperty("test.classes", ".");
    private static Instrumentation agent;

    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Version {
        String value();
    }

    @Version("alpha")
    static class Parent {}

    static class Child extends Parent {}

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    public static void main(String[] arguments) throws Exception {
        Child.class.getAnnotation(Version.class);
        byte[] bytes = Files.readAllBytes(Paths.get(CLASSES, Parent.class.getName() + ".class"));
        String file = new String(bytes, StandardCharsets.ISO_8859_1);
        byte[] revised = file.replace("alpha", "omega").getBytes(StandardCharsets.ISO_8859_1);
        agent.redefineClasses(new ClassDefinition(Parent.class, revised));
        String own = Parent.class.getAnnotation(Version.class).value();
        String inherited = Child.class.getAnnotation(Version.class).value();
        if (!inherited.equals("omega")) {
            throw new AssertionError("the superclass has " + own + ", and the subclass inherits " + inherited);
        }
    }
}
