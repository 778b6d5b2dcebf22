import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import support.Provoke;

/**
 * Provokes one "Young", "Remark" or "Full" pause. It marks the log around that or, with a second
 * argument, reports by how much each collector bean's count rose.
 */
public final class PauseProvoker {
    public static void main(String[] arguments) {
        String step = arguments[0].equals("Remark") ? "Cycle" : arguments[0];
        if (arguments.length == 1) {
            Provoke.main(new String[] {step});
            return;
        }
        Provoke.settle();
        Map<String, Long> before = counts();
        Provoke.step(step);
        for (Map.Entry<String, Long> count : counts().entrySet()) {
            Report.fact(count.getKey(), count.getValue() - before.get(count.getKey()));
        }
    }

    private static Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            counts.put(bean.getName(), bean.getCollectionCount());
        }
        return counts;
    }
}
