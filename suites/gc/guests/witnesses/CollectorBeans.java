package witnesses;

import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Reports what each collector's bean says after each step. */
public final class CollectorBeans {
    private CollectorBeans() {}

    public static void main(String[] steps) {
        for (int index = 0; index < steps.length; index++) {
            Workload.step(steps[index]);
            Workload.row("log " + index, Workload.logLength());
            for (Object each : ManagementFactory.getGarbageCollectorMXBeans()) {
                GarbageCollectorMXBean bean = (GarbageCollectorMXBean) each;
                Workload.row("bean " + index, bean.getName(), bean.getCollectionCount(),
                        bean.getCollectionTime(), Rows.of(bean.getLastGcInfo()));
            }
            Workload.row("uptime " + index, ManagementFactory.getRuntimeMXBean().getUptime());
        }
    }
}
