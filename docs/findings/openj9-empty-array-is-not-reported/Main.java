/*
 * @test
 * @summary Heap walks skip the primitive array callback for an empty array
 * @run main/othervm/native -agentlib:Openj9EmptyArrayIsNotReported Main
 */

public class Main {
    private static native int reportsOf(long[] array);

    public static void main(String[] arguments) {
        int filled = reportsOf(new long[1]);
        int empty = reportsOf(new long[0]);
        if (empty != 1) {
            throw new AssertionError("callbacks for the length 1: " + filled + ", for the length 0: " + empty);
        }
    }
}
