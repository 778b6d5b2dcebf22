/*
 * @test
 * @summary FollowReferences reports an OutOfMemoryError as a thread root
 * @run main/othervm/native -agentlib:Openj9ThreadRootIsNoThread Main
 */

public class Main {
    private static native int countThreadRoots(Class<?> ofClass);

    public static void main(String[] arguments) {
        int count = countThreadRoots(OutOfMemoryError.class);
        if (count != 0) {
            throw new AssertionError(count + " roots of the kind THREAD are instances of OutOfMemoryError");
        }
    }
}
