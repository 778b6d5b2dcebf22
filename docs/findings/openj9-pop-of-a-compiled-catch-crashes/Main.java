/*
 * @test
 * @summary PopFrame crashes the JVM if a compiled frame is catching an exception
 * @run main/othervm/native -agentlib:Openj9PopOfACompiledCatchCrashes
 *      -Xjit:count=100,disableAsyncCompilation,limit={Main.*} Main
 */

public class Main {
    private static final RuntimeException THROWN = new RuntimeException();

    /** Has the next ExceptionCatch event pop the frame that catches. */
    private static native void popAtNextCatch();

    private static void thrower() {
        throw THROWN;
    }

    private static int catcher() {
        try {
            thrower();
            return 0;
        } catch (RuntimeException expected) {
            return 1;
        }
    }

    private static int caller() {
        return catcher() + 1;
    }

    public static void main(String[] arguments) {
        for (int round = 1; round <= 100_000; round++) {
            if (round % 1000 == 0) {
                popAtNextCatch();
            }
            if (caller() != 2) {
                throw new AssertionError("the exception was lost");
            }
        }
    }
}
