package generated;

import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/**
 * Makes garbage at a steady pace, and measures what the collector does about it. With a flag, a
 * value and a bound such as {@code collections>4}, it sets the flag and goes on until the bound holds.
 */
public final class Pacer {
    /** A JVM may take a second to notice a new value, or a collection. */
    private static final long PATIENCE = 2_500_000_000L;
    private static final int MEBIBYTES = 160;

    private static volatile Object sink;

    private Pacer() {}

    public static void main(String[] arguments) throws InterruptedException {
        boolean isRefused = arguments.length > 0 && !Gauges.set(arguments[0], arguments[1]);
        long deadline = System.nanoTime() + PATIENCE;
        long collections;
        long committed;
        boolean isSettled;
        do {
            // A concurrent collector starts with a few cycles, to learn how long they take.
            for (int i = 0; i < 6; i++) {
                System.gc();
            }
            long before = collections();
            for (int i = 0; i < MEBIBYTES * 32; i++) {
                sink = new byte[32 << 10];
                if (i % 32 == 0) {
                    Thread.sleep(1);
                }
            }
            collections = collections() - before;
            committed = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted();
            isSettled = arguments.length == 0 || isRefused || holds(arguments[2], collections, committed);
        } while (!isSettled && System.nanoTime() < deadline);
        Report.fact("collections", collections);
        Report.fact("committed", committed);
        Report.fact("settled", isSettled);
    }

    private static boolean holds(String bound, long collections, long committed) {
        long measured = bound.startsWith("collections") ? collections : committed;
        long limit = Long.parseLong(bound.split("[<>]")[1]);
        return bound.contains(">") ? measured >= limit : measured <= limit;
    }

    private static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += bean.getCollectionCount();
        }
        return count;
    }
}
