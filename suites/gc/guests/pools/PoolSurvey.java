package pools;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;
import support.Provoke;
import witnesses.Rows;
import witnesses.Workload;

/** Reports the managers, and all usages after each step and then after resetting the peaks. */
public final class PoolSurvey {
    private static final MemoryMXBean MEMORY = ManagementFactory.getMemoryMXBean();
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();
    private static volatile byte[] garbage;

    private PoolSurvey() {}

    public static void main(String[] steps) {
        List<?> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans()) {
            Workload.row("manager", manager.getName(), manager.isValid(), collectors.contains(manager),
                    String.join(",", manager.getMemoryPoolNames()));
        }
        // G1 refreshes its figures when it takes a new region. FreshHeap is about the time before that.
        for (int kibibytes = 0; kibibytes < 2048; kibibytes++) {
            garbage = new byte[1024];
        }
        for (int index = 0; index < steps.length; index++) {
            Workload.step(steps[index]);
            survey(index);
        }
        for (MemoryPoolMXBean pool : POOLS) {
            pool.resetPeakUsage();
        }
        survey(steps.length);
    }

    /** Reading allocates, so the totals are read before and after the pools. */
    private static void survey(int index) {
        Workload.row("log " + index, Provoke.logLength());
        reportTotals(index);
        for (MemoryPoolMXBean pool : POOLS) {
            MemoryUsage usage = pool.getUsage();
            MemoryUsage peak = pool.getPeakUsage();
            MemoryUsage later = pool.getUsage();
            Workload.row("pool " + index, pool.getName(), pool.getType().name(), pool.isValid(),
                    String.join(",", pool.getMemoryManagerNames()), Rows.of(usage), Rows.of(peak), Rows.of(later),
                    Rows.of(pool.getCollectionUsage()));
        }
        reportTotals(index);
    }

    private static void reportTotals(int index) {
        Runtime runtime = Runtime.getRuntime();
        Workload.row("totals " + index, Rows.of(MEMORY.getHeapMemoryUsage()), Rows.of(MEMORY.getNonHeapMemoryUsage()),
                runtime.freeMemory(), runtime.totalMemory(), runtime.maxMemory());
    }
}
