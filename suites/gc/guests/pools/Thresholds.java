package pools;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import support.Provoke;
import witnesses.Workload;

/**
 * Watches both thresholds of the pool for long-lived objects. Besides the workload's steps it has
 * "Arm", which sets them 10 MiB above the usage, and "Disarm", which sets them to zero. It reports
 * after each argument, which may list several steps.
 */
public final class Thresholds implements NotificationListener {
    private static final long MARGIN = 10 << 20;
    private static final int PATIENCE_SECONDS = 20;

    private final BlockingQueue<Notification> received = new LinkedBlockingQueue<>();
    private MemoryPoolMXBean watched;
    private MemoryPoolMXBean marker;

    public static void main(String[] steps) throws InterruptedException {
        Thresholds thresholds = new Thresholds();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener(thresholds, null, null);
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) {
                thresholds.marker = pool;
            }
        }
        Provoke.mark();
        for (int index = 0; index < steps.length; index++) {
            for (String step : steps[index].split(" ")) {
                thresholds.step(step);
            }
            thresholds.reportNotifications(index);
            thresholds.reportState(index);
        }
        Provoke.mark();
    }

    @Override
    public void handleNotification(Notification notification, Object handback) {
        received.add(notification);
    }

    private void step(String name) {
        if (name.equals("Arm")) {
            watched = fullestPool();
            setThresholds(watched.getUsage().getUsed() + MARGIN);
        } else if (name.equals("Disarm")) {
            setThresholds(0);
        } else {
            Workload.step(name);
        }
    }

    /** After a collection, this is where the survivors are. */
    private static MemoryPoolMXBean fullestPool() {
        MemoryPoolMXBean fullest = null;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            boolean isCandidate = pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported();
            if (isCandidate && (fullest == null || pool.getUsage().getUsed() > fullest.getUsage().getUsed())) {
                fullest = pool;
            }
        }
        return fullest;
    }

    private void setThresholds(long bytes) {
        watched.setUsageThreshold(bytes);
        watched.setCollectionUsageThreshold(bytes);
    }

    /**
     * HotSpot sends what is due in passes over all pools. Each crossing of the marker needs a pass
     * of its own, so a whole pass lies between the first and the third.
     */
    private void reportNotifications(int index) throws InterruptedException {
        for (int crossing = 0; crossing < 3; crossing++) {
            marker.setUsageThreshold(marker.getUsage().getUsed() * 2);
            marker.setUsageThreshold(1);
            while (reportUnlessMarker(index, received.poll(PATIENCE_SECONDS, TimeUnit.SECONDS))) {
                Thread.yield();
            }
        }
    }

    private boolean reportUnlessMarker(int index, Notification notification) {
        if (notification == null) {
            throw new AssertionError("no notification came when Metaspace crossed its usage threshold");
        }
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        if (info.getPoolName().equals(marker.getName())) {
            return false;
        }
        Workload.row(notification.getType() + " " + index, info.getPoolName(), info.getCount(),
                info.getUsage().getUsed());
        return true;
    }

    private void reportState(int index) {
        Workload.row(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED + " state " + index, watched.getName(),
                watched.getUsageThreshold(), watched.isUsageThresholdExceeded(), watched.getUsageThresholdCount(),
                watched.getUsage().getUsed());
        Workload.row(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED + " state " + index,
                watched.getName(), watched.getCollectionUsageThreshold(),
                watched.isCollectionUsageThresholdExceeded(), watched.getCollectionUsageThresholdCount(),
                watched.getCollectionUsage().getUsed());
    }
}
