/*
 * @test
 * @summary Compiled code ignores a breakpoint in Integer.bitCount
 * @run main/othervm/native -agentlib:Openj9IntrinsicIgnoresABreakpoint -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=0,disableAsyncCompilation,limit={Main*} Main
 */

public class Main {
    private static volatile int number = 7;

    private static native int breakInBitCount();

    private static native int hits();

    private static void count() {
        number = Integer.bitCount(number);
    }

    public static void main(String[] arguments) {
        number = Integer.bitCount(number);
        count();
        int error = breakInBitCount();
        count();
        int hits = hits();
        if (hits != 1) {
            throw new AssertionError("SetBreakpoint returned " + error + ", and there were " + hits + " hits");
        }
    }
}
