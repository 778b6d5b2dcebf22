/*
 * @test
 * @summary A thread that is interrupted while suspended in Object.wait does not wake
 * @run main/othervm/native -agentlib:Openj9InterruptOfASuspendedWaiterIsLost Main
 */

public class Main {
    private static native int suspend(Thread thread);

    private static native int resume(Thread thread);

    private static synchronized void await() {
        try {
            while (true) {
                Main.class.wait();
            }
        } catch (InterruptedException expected) {
            System.out.println("the wait was interrupted");
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread thread = new Thread(Main::await);
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        System.out.println("SuspendThread returned " + suspend(thread));
        thread.interrupt();
        System.out.println("ResumeThread returned " + resume(thread));
        thread.join(3000);
        if (thread.isAlive()) {
            throw new AssertionError("the thread is " + thread.getState() + ", interrupted: " + thread.isInterrupted());
        }
    }
}
