/*
 * @test
 * @summary PopFrame is lost if the same callback then calls AddModuleReads
 * @run main/othervm/native -agentlib:JavaCallTakesAPendingPop Main
 */

public class Main {
    private static int calls;

    private static native void arm(Module module);

    private static void count() {
        calls++;
    }

    public static void main(String[] arguments) {
        arm(Object.class.getModule());
        count();
        if (calls != 2) {
            throw new AssertionError("the popped method ran " + calls + " times, and not twice");
        }
    }
}
