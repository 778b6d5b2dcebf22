/*
 * @test
 * @summary getTotalThreadAllocatedBytes drops the bytes of threads that have ended
 * @modules jdk.management
 * @run main/othervm Main
 */

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

public class Main {
    private static final int BYTES = 32 << 20;
    private static volatile Object sink;

    public static void main(String[] arguments) throws InterruptedException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getTotalThreadAllocatedBytes();
        long[] whileAlive = {0};
        Thread worker = new Thread(() -> {
            sink = new byte[BYTES];
            whileAlive[0] = threads.getTotalThreadAllocatedBytes() - before;
        });
        worker.start();
        worker.join();
        long afterwards = threads.getTotalThreadAllocatedBytes() - before;
        if (afterwards < BYTES / 2) {
            throw new AssertionError("the total rose by " + whileAlive[0] + ", of which " + afterwards + " are left");
        }
    }
}
