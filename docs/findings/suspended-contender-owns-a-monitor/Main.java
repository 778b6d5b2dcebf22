/*
 * @test
 * @summary A suspended thread that is blocked on a monitor is at times reported as its owner
 * @run main/othervm/native -agentlib:SuspendedContenderOwnsAMonitor Main
 */

public class Main {
    private static final Object MONITOR = new Object();
    private static final long NANOS = 5_000_000_000L;

    /** Suspends the thread, and asks for its monitors again and again. */
    private static native boolean monitorsChange(Thread thread);

    private static void contend() {
        while (true) {
            synchronized (MONITOR) {
                Thread.yield();
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads = new Thread[3];
        for (int index = 0; index < threads.length; index++) {
            threads[index] = new Thread(Main::contend);
            threads[index].setDaemon(true);
            threads[index].start();
        }
        long start = System.nanoTime();
        for (int round = 0; System.nanoTime() - start < NANOS; round++) {
            if (monitorsChange(threads[round % threads.length])) {
                throw new AssertionError("the monitors of a suspended thread changed, in round " + round);
            }
            Thread.yield();
        }
    }
}
