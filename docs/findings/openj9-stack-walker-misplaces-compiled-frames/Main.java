/*
 * @test
 * @summary StackWalker gives a wrong line, or none, for a compiled frame
 * @run main/othervm Main
 */

public class Main {
    private static int calls;

    private static void compare() {
        int walked = StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst()).get().getLineNumber();
        int traced = new Throwable().getStackTrace()[1].getLineNumber();
        if (walked != traced) {
            throw new AssertionError("in call " + calls + ", StackWalker gives the line " + walked + " for " + traced);
        }
    }

    private static void caller() {
        calls++;
        compare();
    }

    public static void main(String[] arguments) {
        while (calls < 200_000) {
            caller();
        }
    }
}
