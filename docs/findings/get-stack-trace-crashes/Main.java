// flags: -Xint
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Paths;

public class Main {
    private static Instrumentation agent;

    static class Target {
        static int work(int depth) {
            return depth == 0 ? 0 : work(depth - 1) + 1;
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    private static Thread repeat(Runnable task) {
        Thread thread = new Thread(() -> {
            while (true) {
                task.run();
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] arguments) throws Exception {
        byte[] file = Files.readAllBytes(Paths.get("Main$Target.class"));
        Thread worker = repeat(() -> Target.work(200));
        for (int count = 0; count < 3; count++) {
            repeat(worker::getStackTrace);
        }
        for (long end = System.nanoTime() + 20_000_000_000L; System.nanoTime() < end; ) {
            agent.redefineClasses(new ClassDefinition(Target.class, file));
            System.gc();
        }
        System.out.println("no crash");
    }
}
