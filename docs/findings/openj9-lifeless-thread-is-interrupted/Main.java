/*
 * @test
 * @summary GetThreadState calls a virtual thread interrupted that is not alive
 * @run main/othervm/native -agentlib:Openj9LifelessThreadIsInterrupted Main
 */

public class Main {
    private static final int TERMINATED = 2;

    private static native int stateOf(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        Thread thread = Thread.ofVirtual().unstarted(() -> {});
        thread.interrupt();
        int before = stateOf(thread);
        thread.start();
        thread.join();
        int after = stateOf(thread);
        if (before != 0 || after != TERMINATED) {
            throw new AssertionError(String.format("before the start: %#x, after the end: %#x", before, after));
        }
    }
}
