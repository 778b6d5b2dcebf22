/*
 * @test
 * @summary GetStackTrace writes more frames than asked for while a virtual thread mounts
 * @run main/othervm/native -agentlib:Openj9StackTraceOverrunsItsBuffer Main
 */

public class Main {
    /** Asks for one frame, and returns how many the JVM has written. */
    private static native int framesWritten(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        Thread.startVirtualThread(() -> {
            while (true) {
                Thread.yield();
            }
        });
        for (long start = System.nanoTime(); System.nanoTime() - start < 10_000_000_000L; ) {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                for (int i = 0; i < 1000 && thread.getName().startsWith("ForkJoinPool"); i++) {
                    check(thread);
                }
            }
        }
    }

    private static void check(Thread thread) {
        int count = framesWritten(thread);
        if (count > 1) {
            throw new AssertionError("for " + thread + ", " + count + " frames were written into a buffer for 1");
        }
    }
}
