/*
 * @test
 * @summary SetLocalInt has no effect on a parameter of a compiled method
 * @run main/othervm/native -agentlib:Openj9CompiledParameterIsNotSet -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=0,disableAsyncCompilation,limit={Main.subject*} Main
 */

public class Main {
    private static native void setInCaller(int value);

    private static int subject(int value) {
        setInCaller(42);
        return value;
    }

    public static void main(String[] arguments) {
        int result = subject(1);
        if (result != 42) {
            throw new AssertionError("the parameter is " + result + " and not 42");
        }
    }
}
