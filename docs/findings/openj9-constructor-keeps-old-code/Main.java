/*
 * @test
 * @summary Reflection and method handles run the old constructor after a redefinition
 * @modules java.instrument
 * @run driver AgentJar
 * @run main/othervm -javaagent:agent.jar Main
 */

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

public class Main {
    private static final String CLASSES = System.getProperty("test.classes", ".");
    private static Instrumentation agent;

    static class Subject {
        final String version;

        Subject() {
            version = "alpha";
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    public static void main(String[] arguments) throws Throwable {
        Constructor<Subject> constructor = Subject.class.getDeclaredConstructor();
        MethodHandle handle = MethodHandles.lookup().findConstructor(Subject.class, MethodType.methodType(void.class));
        constructor.newInstance();
        byte[] bytes = Files.readAllBytes(Paths.get(CLASSES, Subject.class.getName() + ".class"));
        String file = new String(bytes, StandardCharsets.ISO_8859_1);
        byte[] revised = file.replace("alpha", "omega").getBytes(StandardCharsets.ISO_8859_1);
        agent.redefineClasses(new ClassDefinition(Subject.class, revised));
        String seen = "new: " + new Subject().version
                + ", Constructor: " + constructor.newInstance().version
                + ", MethodHandle: " + ((Subject) handle.invokeExact()).version;
        if (seen.contains("alpha")) {
            throw new AssertionError(seen);
        }
    }
}
