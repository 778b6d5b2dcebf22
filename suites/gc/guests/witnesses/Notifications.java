package witnesses;

import com.sun.management.GarbageCollectionNotificationInfo;
import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Reports the notifications that the collectors' beans send during the steps. */
public final class Notifications implements NotificationListener {
    private static final int PATIENCE_SECONDS = 20;

    private final BlockingQueue<Object[]> received = new LinkedBlockingQueue<>();

    public static void main(String[] steps) throws InterruptedException {
        Notifications listener = new Notifications();
        List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
        for (GarbageCollectorMXBean bean : beans) {
            Report.fact("bean", bean.getName());
            ((NotificationEmitter) bean).addNotificationListener(listener, null, bean.getName());
        }
        long reported = 0;
        for (String step : steps) {
            Workload.step(step);
            long due = 0;
            for (GarbageCollectorMXBean bean : beans) {
                due += bean.getCollectionCount();
            }
            // Waiting here keeps the sending thread from allocating during the next step.
            for (; reported < due; reported++) {
                if (!listener.reportNext(PATIENCE_SECONDS)) {
                    return;
                }
            }
        }
        listener.reportNext(0);
    }

    @Override
    public void handleNotification(Notification notification, Object sender) {
        received.add(new Object[] {notification, sender});
    }

    private boolean reportNext(int seconds) throws InterruptedException {
        Object[] next = received.poll(seconds, TimeUnit.SECONDS);
        if (next != null) {
            Notification notification = (Notification) next[0];
            GarbageCollectionNotificationInfo info =
                    GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
            Workload.row("notification", next[1], notification.getType(), notification.getSource(),
                    notification.getSequenceNumber(), info.getGcName(), info.getGcAction(), info.getGcCause(),
                    Rows.of(info.getGcInfo()));
        }
        return next != null;
    }
}
