/*
 * @test
 * @summary The JVM crashes if a redefinition deletes a private method while a call of it is resolved
 * @modules java.instrument
 * @run driver AgentJar
 * @run main/othervm -Xcomp -XX:CompileCommand=compileonly,Main$Callee::helper*
 *      -XX:+AllowRedefinitionToAddDeleteMethods -javaagent:agent.jar Main
 */

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;

public class Main {
    private static final String CLASSES = System.getProperty("test.classes", ".");

    private static Instrumentation agent;

    static class Callee {
        static int call() {
            return helperA();
        }

        private static int helperA() {
            return 1;
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    private static void callForEver() {
        while (true) {
            try {
                Callee.call();
            } catch (NoSuchMethodError | NullPointerException deleted) {
                continue;
            }
            Thread.yield();
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (int count = 0; count < 4; count++) {
            Thread caller = new Thread(Main::callForEver);
            caller.setDaemon(true);
            caller.start();
        }
        byte[] first = Files.readAllBytes(Paths.get(CLASSES, "Main$Callee.class"));
        String file = new String(first, StandardCharsets.ISO_8859_1);
        byte[] second = file.replace("helperA", "helperB").getBytes(StandardCharsets.ISO_8859_1);
        long start = System.nanoTime();
        while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(8)) {
            agent.redefineClasses(new ClassDefinition(Callee.class, second));
            agent.redefineClasses(new ClassDefinition(Callee.class, first));
        }
    }
}
