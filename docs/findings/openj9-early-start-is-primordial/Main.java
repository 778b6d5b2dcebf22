/*
 * @test
 * @summary GetPhase returns the primordial phase during an early VMStart event
 * @run main/othervm/native -agentlib:Openj9EarlyStartIsPrimordial Main
 */

public class Main {
    private static final int START = 6;

    private static native int phaseAtStart();

    public static void main(String[] arguments) {
        if (phaseAtStart() != START) {
            throw new AssertionError("the phase during VMStart was " + phaseAtStart());
        }
    }
}
