import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.TreeMap;

/** Provokes one "Young", "Remark" or "Full" pause, and reports each collector bean's count. */
public final class PauseProvoker {
    private static volatile byte[] sink;

    public static void main(String[] arguments) {
        if (arguments[0].equals("Young")) {
            WeakReference<Object> canary = new WeakReference<>(new Object());
            while (canary.get() != null) {
                sink = new byte[4096];
            }
        } else {
            System.gc();
        }
        Map<String, Long> counts = new TreeMap<>();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            counts.put(bean.getName(), bean.getCollectionCount());
        }
        for (Map.Entry<String, Long> count : counts.entrySet()) {
            Report.fact(count.getKey(), count.getValue());
        }
    }
}
