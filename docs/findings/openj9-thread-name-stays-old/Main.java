/*
 * @test
 * @summary GetThreadInfo gives the old name of a thread that another one has renamed
 * @run main/othervm/native -agentlib:Openj9ThreadNameStaysOld Main
 */

import java.util.concurrent.locks.LockSupport;

public class Main {
    private static native String nameOf(Thread thread);

    public static void main(String[] arguments) {
        Thread thread = new Thread(() -> {
            while (true) {
                LockSupport.park();
            }
        }, "old");
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        thread.setName("new");
        if (!nameOf(thread).equals("new")) {
            throw new AssertionError("getName: " + thread.getName() + ", GetThreadInfo: " + nameOf(thread));
        }
    }
}
