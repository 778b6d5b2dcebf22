/*
 * @test
 * @summary GetThreadState calls a starting thread terminated
 * @run main/othervm/native -agentlib:Openj9StartingThreadIsTerminated Main
 */

import java.util.concurrent.Semaphore;

public class Main {
    private static final int TERMINATED = 2;
    private static volatile Thread current = Thread.currentThread();
    private static volatile Thread calledTerminated;

    private static native int stateOf(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        Thread observer = new Thread(() -> {
            while (calledTerminated == null) {
                Thread thread = current;
                if ((stateOf(thread) & TERMINATED) != 0 && thread == current) {
                    calledTerminated = thread;
                }
            }
        });
        observer.setDaemon(true);
        observer.start();
        long start = System.nanoTime();
        while (calledTerminated == null && System.nanoTime() - start < 5_000_000_000L) {
            // No thread ends while it is the current one.
            Semaphore end = new Semaphore(0);
            current = new Thread(end::acquireUninterruptibly);
            current.start();
            current = Thread.currentThread();
            end.release();
        }
        if (calledTerminated != null) {
            throw new AssertionError(calledTerminated.getName() + " was called terminated before it could end");
        }
    }
}
