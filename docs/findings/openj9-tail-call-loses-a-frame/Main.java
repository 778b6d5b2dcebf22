/*
 * @test
 * @summary Stack traces lack frames of a compiled method that calls itself last
 * @run main/othervm/native -agentlib:Openj9TailCallLosesAFrame -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=0,disableAsyncCompilation,limit={Main.*} Main
 */

public class Main {
    private static final int LEVELS = 10;

    private static int seen;

    private static native int frameCount();

    private static void descend(int levels) {
        if (levels > 0) {
            descend(levels - 1);
        } else {
            seen = frameCount();
        }
    }

    public static void main(String[] arguments) {
        descend(0);
        int shallow = seen;
        descend(LEVELS);
        if (seen - shallow != LEVELS) {
            throw new AssertionError(LEVELS + " more calls made " + (seen - shallow) + " more frames");
        }
    }
}
