/*
 * @test
 * @summary FollowReferences follows the references of objects that the callback has declined
 * @run main/othervm/native -agentlib:Openj9WalkIgnoresVisitFlags Main
 */

public class Main {
    private static native int reportsOf(Object start, Object leaf);

    public static void main(String[] arguments) {
        Object leaf = new Object();
        Object[] middle = {leaf};
        Object[] start = {middle};
        if (reportsOf(start, leaf) != 0) {
            throw new AssertionError("the walk went on through the declined array, and reported its element");
        }
    }
}
