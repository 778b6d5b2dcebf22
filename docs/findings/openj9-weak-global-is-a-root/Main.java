/*
 * @test
 * @summary FollowReferences reports a weak global reference as a root
 * @run main/othervm/native -agentlib:Openj9WeakGlobalIsARoot Main
 */

public class Main {
    private static native int globalRootsOf(Object subject);

    public static void main(String[] arguments) {
        if (globalRootsOf(new Object()) != 0) {
            throw new AssertionError("the weak global reference was reported as a JNI_GLOBAL root");
        }
    }
}
