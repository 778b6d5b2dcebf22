package pools;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.InvocationTargetException;
import witnesses.Workload;

/** Makes the same calls on both thresholds of each pool, and reports what they give or throw. */
public final class ThresholdCalls {
    private final MemoryPoolMXBean pool;
    private final String threshold;

    private ThresholdCalls(MemoryPoolMXBean pool, String threshold) {
        this.pool = pool;
        this.threshold = threshold;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            new ThresholdCalls(pool, "UsageThreshold").report();
            new ThresholdCalls(pool, "CollectionUsageThreshold").report();
        }
    }

    private void report() throws ReflectiveOperationException {
        long max = pool.getUsage().getMax();
        long largest = max == -1 ? Integer.MAX_VALUE : max;
        String results = String.join(" ", get("get", ""), get("get", "Count"), get("is", "Exceeded"), set(-1),
                set(largest), set(largest + 1), set(4096), get("get", ""), set(0), get("get", ""));
        Workload.row("calls", threshold + " of " + pool.getName(), get("is", "Supported"), max != -1, results);
    }

    private String get(String prefix, String suffix) throws ReflectiveOperationException {
        try {
            return MemoryPoolMXBean.class.getMethod(prefix + threshold + suffix).invoke(pool).toString();
        } catch (InvocationTargetException thrown) {
            return thrown.getCause().getClass().getSimpleName();
        }
    }

    private String set(long bytes) throws ReflectiveOperationException {
        try {
            MemoryPoolMXBean.class.getMethod("set" + threshold, long.class).invoke(pool, bytes);
            return "set";
        } catch (InvocationTargetException thrown) {
            return thrown.getCause().getClass().getSimpleName();
        }
    }
}
