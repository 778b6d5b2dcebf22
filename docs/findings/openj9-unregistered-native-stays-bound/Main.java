/*
 * @test
 * @summary Compiled code still calls a native function after UnregisterNatives
 * @run main/othervm/native -agentlib:Openj9UnregisteredNativeStaysBound -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=1,disableAsyncCompilation,limit={Main*} Main
 */

public class Main {
    /** Returns 1 if it is linked by its name, and 2 if it is registered. */
    private static native int value();

    private static native void register();

    private static native void unregister();

    private static int call() {
        return value();
    }

    public static void main(String[] arguments) {
        // The second call compiles the method, with value already linked.
        call();
        call();
        register();
        int registered = call();
        unregister();
        int unregistered = call();
        if (registered != 2 || unregistered != 1) {
            throw new AssertionError("registered: " + registered + ", unregistered: " + unregistered);
        }
    }
}
