/*
 * @test
 * @summary MethodExit is missing if an exception leaves an inlined method
 * @run main/othervm/native -agentlib:Openj9InlinedThrowIsMisreported -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=0,disableAsyncCompilation,limit={Main*} Main
 */

public class Main {
    private static final RuntimeException FAILURE = new IllegalStateException();

    private static native void arm();

    private static native int exitsOfThrower();

    private static int thrower() {
        throw FAILURE;
    }

    private static int passer() {
        return 1 + thrower();
    }

    private static int catcher() {
        try {
            return passer();
        } catch (IllegalStateException expected) {
            return -1;
        }
    }

    public static void main(String[] arguments) {
        arm();
        for (int round = 0; round < 3; round++) {
            catcher();
        }
        if (exitsOfThrower() != 3) {
            throw new AssertionError("3 calls of thrower had " + exitsOfThrower() + " MethodExit events");
        }
    }
}
