/*
 * @test
 * @summary SuspendThread calls a thread suspended that has ended
 * @run main/othervm/native -agentlib:Openj9EndedThreadStaysSuspended Main
 */

public class Main {
    private static final int THREAD_NOT_ALIVE = 15;

    private static native int suspend(Thread thread);

    private static native int resume(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        for (int round = 0; round < 500; round++) {
            Thread thread = new Thread();
            thread.start();
            int suspension;
            int resumption;
            do {
                suspension = suspend(thread);
                resumption = resume(thread);
            } while (suspension == 0 && resumption == 0);
            thread.join();
            if (suspend(thread) != THREAD_NOT_ALIVE) {
                throw new AssertionError("round " + round + ": SuspendThread returned " + suspension + ", ResumeThread "
                        + resumption + ", and after join SuspendThread returns " + suspend(thread));
            }
        }
    }
}
