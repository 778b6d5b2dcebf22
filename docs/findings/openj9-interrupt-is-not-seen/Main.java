/*
 * @test
 * @summary Thread.isInterrupted is false after InterruptThread
 * @run main/othervm/native -agentlib:Openj9InterruptIsNotSeen Main
 */

public class Main {
    private static native int interrupt(Thread thread);

    public static void main(String[] arguments) {
        Thread thread = new Thread(() -> {
            while (true) {
                Thread.onSpinWait();
            }
        });
        thread.setDaemon(true);
        thread.start();
        System.out.println("InterruptThread returned " + interrupt(thread));
        System.out.println("InterruptThread returned " + interrupt(Thread.currentThread()));
        boolean other = thread.isInterrupted();
        boolean own = Thread.currentThread().isInterrupted();
        if (!other || !own) {
            throw new AssertionError("isInterrupted of the other thread: " + other + ", of this one: " + own
                    + ", Thread.interrupted: " + Thread.interrupted());
        }
    }
}
