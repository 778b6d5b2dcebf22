/*
 * @test
 * @summary FollowReferences gives a wrong frame depth below a call from native code
 * @run main/othervm/native -agentlib:Openj9WalkDepthIsOff Main
 */

public class Main {
    private static native void callBack();

    private static native int depthOfLocal(Object held);

    private static native int depthOfFrame();

    private static Object shared;

    static void inner() {
        int reported = depthOfLocal(shared);
        int actual = depthOfFrame();
        if (reported != actual) {
            throw new AssertionError("the frame of outer has the depth " + actual + ", and its local " + reported);
        }
    }

    static void outer(Object held) {
        shared = held;
        callBack();
        held.hashCode();
    }

    public static void main(String[] arguments) {
        outer(new Object());
    }
}
