package witnesses;

import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Map;

/** The beans' values as fields of a {@link Workload#row}. */
public final class Rows {
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();

    private Rows() {}

    public static String of(MemoryUsage usage) {
        if (usage == null) {
            return "null";
        }
        return usage.getInit() + "|" + usage.getUsed() + "|" + usage.getCommitted() + "|" + usage.getMax();
    }

    /** The id, the times, and the heap's sizes before and after. */
    static String of(GcInfo info) {
        if (info == null) {
            return "null";
        }
        return info.getId() + "|" + info.getStartTime() + "|" + info.getEndTime() + "|" + info.getDuration()
                + "|" + heapTotal(info.getMemoryUsageBeforeGc()) + "|" + heapTotal(info.getMemoryUsageAfterGc());
    }

    private static String heapTotal(Map<String, MemoryUsage> usages) {
        long used = 0;
        long committed = 0;
        for (MemoryPoolMXBean pool : POOLS) {
            MemoryUsage usage = usages.get(pool.getName());
            if (usage == null) {
                throw new AssertionError("a GcInfo lacks the pool " + pool.getName());
            }
            if (pool.getType() == MemoryType.HEAP) {
                used += usage.getUsed();
                committed += usage.getCommitted();
            }
        }
        return used + "|" + committed;
    }
}
