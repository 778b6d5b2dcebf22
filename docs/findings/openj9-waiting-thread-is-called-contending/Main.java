/*
 * @test
 * @summary GetCurrentContendedMonitor returns the thread itself for a virtual thread in Object.wait
 * @run main/othervm/native -agentlib:Openj9WaitingThreadIsCalledContending Main
 */

public class Main {
    private static native Object contendedBy(Thread thread);

    public static void main(String[] arguments) {
        Object lock = new Object();
        Thread thread = Thread.startVirtualThread(() -> {
            synchronized (lock) {
                try {
                    lock.wait();
                } catch (InterruptedException unexpected) {
                    throw new IllegalStateException(unexpected);
                }
            }
        });
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        Object monitor = contendedBy(thread);
        if (monitor != null && monitor != lock) {
            throw new AssertionError("the thread is said to contend for " + monitor);
        }
    }
}
