/*
 * @test
 * @summary Under metronome, getThreadAllocatedBytes misses what a thread allocates
 * @modules jdk.management
 * @run main/othervm -Xgcpolicy:metronome Main
 */

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

public class Main {
    private static final int BYTES = 8 << 20;
    private static volatile Object sink;

    public static void main(String[] arguments) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long id = Thread.currentThread().threadId();
        long before = threads.getThreadAllocatedBytes(id);
        for (int count = 0; count < BYTES / 1024; count++) {
            sink = new byte[1024];
        }
        long counted = threads.getThreadAllocatedBytes(id) - before;
        if (counted < BYTES / 2) {
            throw new AssertionError("of " + BYTES + " bytes, " + counted + " were counted");
        }
    }
}
