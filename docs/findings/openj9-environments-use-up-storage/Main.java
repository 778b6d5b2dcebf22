/*
 * @test
 * @summary Disposed environments use up the slots for thread-local storage
 * @run main/othervm/native -agentlib:Openj9EnvironmentsUseUpStorage Main
 */

public class Main {
    private static native int storeInNewEnvironment();

    public static void main(String[] arguments) {
        for (int count = 1; count <= 1000; count++) {
            int error = storeInNewEnvironment();
            if (error != 0) {
                throw new AssertionError("SetThreadLocalStorage returned " + error + " in environment " + count);
            }
        }
    }
}
