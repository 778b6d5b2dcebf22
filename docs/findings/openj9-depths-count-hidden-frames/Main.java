/*
 * @test
 * @summary Depths of a parked virtual thread count frames that GetStackTrace hides
 * @run main/othervm/native -agentlib:Openj9DepthsCountHiddenFrames Main
 */

import java.util.concurrent.locks.LockSupport;

public class Main {
    private static native boolean isReadAtItsDepth(Thread thread);

    private static void hold(int value) {
        while (value != 0) {
            LockSupport.park();
        }
    }

    public static void main(String[] arguments) {
        Thread thread = Thread.startVirtualThread(() -> hold(4711));
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        if (!isReadAtItsDepth(thread)) {
            throw new AssertionError("the argument of hold is not at the depth that GetStackTrace shows");
        }
    }
}
