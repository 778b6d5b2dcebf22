package beans;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.TreeMap;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import witnesses.Workload;

/** Reports what only collections change: as the beans give it, and as the MBean server does. */
public final class ThroughServer {
    private ThroughServer() {}

    public static void main(String[] arguments) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Workload.main(new String[] {"Young", "Full"});
        for (Object each : ManagementFactory.getGarbageCollectorMXBeans()) {
            GarbageCollectorMXBean bean = (GarbageCollectorMXBean) each;
            ObjectName name = new ObjectName("java.lang:type=GarbageCollector,name=" + bean.getName());
            Workload.row("count", name, bean.getCollectionCount(), server.getAttribute(name, "CollectionCount"));
            Workload.row("info", name, describe(bean.getLastGcInfo()),
                    describe(GcInfo.from((CompositeData) server.getAttribute(name, "LastGcInfo"))));
        }
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            ObjectName name = new ObjectName("java.lang:type=MemoryPool,name=" + pool.getName());
            Workload.row("type", name, pool.getType().name(), server.getAttribute(name, "Type"));
            if (pool.getType() == MemoryType.HEAP) {
                Workload.row("usage", name, pool.getCollectionUsage(),
                        MemoryUsage.from((CompositeData) server.getAttribute(name, "CollectionUsage")));
            }
        }
    }

    private static String describe(GcInfo info) {
        if (info == null) {
            return "none";
        }
        Map<String, MemoryUsage> before = new TreeMap<>(info.getMemoryUsageBeforeGc());
        Map<String, MemoryUsage> after = new TreeMap<>(info.getMemoryUsageAfterGc());
        return info.getId() + " " + info.getStartTime() + " " + info.getEndTime() + " " + before + " " + after;
    }
}
