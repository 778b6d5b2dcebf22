package selection;

import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Reports the names of the collectors that are at work. */
public final class SelectedCollector {
    private SelectedCollector() {}

    public static void main(String[] arguments) {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            Report.fact("collector", collector.getName());
        }
    }
}
