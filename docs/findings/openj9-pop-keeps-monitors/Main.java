/*
 * @test
 * @summary PopFrame leaves the monitors of the popped frame locked
 * @run main/othervm/native -agentlib:Openj9PopKeepsMonitors Main
 */

public class Main {
    private static final Object LOCK = new Object();
    private static int calls;

    private static native void arm();

    private static void inside() {}

    private static synchronized void locked() {
        synchronized (LOCK) {
            calls++;
            inside();
        }
    }

    public static void main(String[] arguments) {
        arm();
        locked();
        if (calls != 2 || Thread.holdsLock(Main.class) || Thread.holdsLock(LOCK)) {
            throw new AssertionError("after " + calls + " calls, the method's monitor is held: "
                    + Thread.holdsLock(Main.class) + ", the block's: " + Thread.holdsLock(LOCK));
        }
    }
}
