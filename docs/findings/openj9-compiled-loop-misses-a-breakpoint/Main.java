/*
 * @test
 * @summary A running compiled method misses a new breakpoint in a method that it has inlined
 * @run main/othervm/native -agentlib:Openj9CompiledLoopMissesABreakpoint -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=0,disableAsyncCompilation,limit={Main*} Main
 */

public class Main {
    private static volatile boolean isSpinning;
    private static volatile boolean isStopped;

    private static native int breakAtEndOfSpin();

    private static native int hits();

    private static void spin() {
        while (!isStopped) {
            isSpinning = true;
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread thread = new Thread() {
            @Override
            public void run() {
                spin();
            }
        };
        thread.start();
        while (!isSpinning) {
            Thread.yield();
        }
        System.out.println("SetBreakpoint returned " + breakAtEndOfSpin());
        isStopped = true;
        thread.join();
        if (hits() != 1) {
            throw new AssertionError("the breakpoint was hit " + hits() + " times");
        }
    }
}
