/*
 * @test
 * @summary After SuspendAllVirtualThreads, a virtual thread can have the stack trace of its carrier
 * @run main/othervm/native -agentlib:Openj9SuspendedVirtualThreadShowsItsCarrier Main
 */

import java.util.concurrent.locks.LockSupport;

public class Main {
    private static volatile boolean isLooping;

    /** The names of the methods on the stack of the thread, which is suspended meanwhile. */
    private static native String methods(Thread thread);

    private static void loop() {
        while (true) {
            isLooping = true;
            Thread.yield();
            LockSupport.parkNanos(1000);
        }
    }

    public static void main(String[] arguments) {
        Thread thread = Thread.startVirtualThread(Main::loop);
        for (long start = System.nanoTime(); System.nanoTime() - start < 10_000_000_000L; ) {
            String methods = isLooping ? methods(thread) : "loop";
            if (!methods.contains("loop")) {
                throw new AssertionError("the stack is [" + methods + "]");
            }
        }
    }
}
