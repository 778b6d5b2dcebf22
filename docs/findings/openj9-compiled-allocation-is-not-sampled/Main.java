/*
 * @test
 * @summary Heap sampling misses allocations by compiled code
 * @run main/othervm/native -agentlib:Openj9CompiledAllocationIsNotSampled
 *      -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=10,disableAsyncCompilation,limit={Main.allocate*} Main
 */

public class Main {
    private static volatile Object sink;

    private static native void arm();

    private static native int samples();

    private static Object allocate() {
        return new int[3];
    }

    public static void main(String[] arguments) {
        arm();
        // After these 16 MiB, the new interval is in force.
        for (int i = 0; i < 256; i++) {
            sink = new byte[64 << 10];
        }
        int missed = 0;
        for (int i = 0; i < 1_000_000; i++) {
            int before = samples();
            sink = allocate();
            missed += samples() == before ? 1 : 0;
        }
        if (missed != 0) {
            throw new AssertionError(missed + " of a million arrays were not sampled");
        }
    }
}
