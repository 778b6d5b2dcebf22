package costs;

import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;

/** Runs a workload, and counts its full collections. It gives up at the number that it is given. */
public final class Costs {
    private static final int MEBIBYTE = 1 << 20;
    private static final int SMALL = 4000;
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private static GarbageCollectorMXBean full;
    private static long limit;
    private static Object[] live;
    private static volatile Object sink;

    private Costs() {}

    public static void main(String[] arguments) {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            full = bean.getName().contains("MarkSweep") || bean.getName().contains("Old") ? bean : full;
        }
        limit = Long.parseLong(arguments[1]);
        full.getCollectionCount();
        try {
            run(arguments[0]);
        } catch (OutOfMemoryError thrown) {
            live = null;
            if (!arguments[0].startsWith("Fill")) {
                throw thrown;
            }
        }
        live = null;
        Report.fact("full collections", full.getCollectionCount());
    }

    private static void run(String workload) {
        switch (workload) {
            case "FillWithSmall":
            case "FillWithLarge":
                keep(workload.endsWith("Small") ? SMALL : MEBIBYTE, Long.MAX_VALUE);
                break;
            case "FillAroundHuge":
                keep((int) (HEAP / 4), HEAP * 2 / 3);
                keep(SMALL, Long.MAX_VALUE);
                break;
            case "SmallGarbage":
            case "LargeGarbage":
                keep(SMALL, HEAP / 2);
                int size = workload.startsWith("Small") ? SMALL : MEBIBYTE;
                for (long made = 0; made < 3 * HEAP; made += size) {
                    sink = new byte[size];
                }
                break;
            case "ClassGarbage":
                for (int i = 0; i < 2 * limit; i++) {
                    sink = Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
                }
                break;
            default:
                for (long made = 0; made < HEAP / 2; made += 64 << 10) {
                    sink = ByteBuffer.allocateDirect(64 << 10);
                }
        }
    }

    private static void keep(int size, long bytes) {
        for (long kept = 0; kept < bytes && full.getCollectionCount() < limit; kept += size) {
            live = new Object[] {live, new byte[size]};
        }
    }
}
