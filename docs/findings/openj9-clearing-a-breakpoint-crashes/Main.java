/*
 * @test
 * @summary ClearBreakpoint crashes the JVM while the class is retransformed
 * @run main/othervm/native/timeout=10 -agentlib:Openj9ClearingABreakpointCrashes Main
 */

public class Main {
    static class Subject {
        static void method() {}
    }

    private static native void setAndClear(Class<?> subject);

    private static native int retransform(Class<?> subject);

    public static void main(String[] arguments) {
        Thread thread = new Thread(() -> {
            while (true) {
                retransform(Subject.class);
            }
        });
        thread.setDaemon(true);
        thread.start();
        long start = System.nanoTime();
        while (System.nanoTime() - start < 5_000_000_000L) {
            setAndClear(Subject.class);
        }
    }
}
