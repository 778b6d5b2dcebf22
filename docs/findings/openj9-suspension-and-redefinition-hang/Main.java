/*
 * @test
 * @summary SuspendThread and RetransformClasses can wait for each other for ever
 * @run main/othervm/native/timeout=9 -agentlib:Openj9SuspensionAndRedefinitionHang Main
 */

public class Main {
    private static volatile Object sink;

    static class Subject {}

    private static native int suspend(Thread thread);

    private static native int resume(Thread thread);

    private static native int retransform(Class<?> subject);

    private static Thread repeat(Runnable action) {
        Thread thread = new Thread(() -> {
            while (true) {
                action.run();
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] arguments) {
        Thread target = repeat(() -> sink = new byte[100_000]);
        repeat(() -> retransform(Subject.class));
        long start = System.nanoTime();
        while (System.nanoTime() - start < 4_000_000_000L) {
            suspend(target);
            resume(target);
        }
    }
}
