/*
 * @test
 * @summary GetLocalObject returns null for a variable of a compiled frame during an Exception event
 * @compile -g Main.java
 * @run main/othervm/native -agentlib:Openj9ExceptionEventHidesLocals -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=0,disableAsyncCompilation,limit={Main.fail*} Main
 */

public class Main {
    private static final RuntimeException FAILURE = new IllegalStateException();
    private static boolean isCaught;

    private static native void arm();

    private static native int nulls();

    private static void fail(Object argument) {
        try {
            throw FAILURE;
        } catch (IllegalStateException expected) {
            isCaught = true;
        }
    }

    public static void main(String[] arguments) {
        arm();
        fail("text");
        if (nulls() != 0) {
            throw new AssertionError("GetLocalObject returned null for the argument");
        }
    }
}
