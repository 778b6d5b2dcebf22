package witnesses;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import support.Provoke;

/** Reports after each step what the collectors' beans have sent, and what they say when asked. */
public final class CollectorBeans implements NotificationListener {
    private final List<GarbageCollectorMXBean> beans = new ArrayList<>();
    private final BlockingQueue<Object[]> received = new LinkedBlockingQueue<>();
    private long patienceSeconds = 20;
    private long reported;

    public static void main(String[] steps) throws InterruptedException {
        CollectorBeans witness = new CollectorBeans();
        for (Object bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            witness.beans.add((GarbageCollectorMXBean) bean);
        }
        Workload.step(steps[0]);
        witness.listen();
        witness.reportBeans(0);
        for (int index = 1; index < steps.length; index++) {
            Workload.step(steps[index]);
            witness.reportNotifications();
            witness.reportBeans(index);
        }
    }

    @Override
    public void handleNotification(Notification notification, Object sender) {
        received.add(new Object[] {notification, sender});
    }

    /** Nothing is due for the collections so far. */
    private void listen() {
        for (GarbageCollectorMXBean bean : beans) {
            ((NotificationEmitter) bean).addNotificationListener(this, null, bean.getName());
            reported += bean.getCollectionCount();
        }
    }

    private void reportBeans(int index) {
        Workload.row("log " + index, Provoke.logLength());
        for (GarbageCollectorMXBean bean : beans) {
            Workload.row("bean " + index, bean.getName(), bean.getCollectionCount(), bean.getCollectionTime(),
                    Rows.of(bean.getLastGcInfo()));
        }
        Workload.row("uptime " + index, ManagementFactory.getRuntimeMXBean().getUptime());
    }

    /** Waiting for them all keeps the sending thread from allocating during the next step. */
    private void reportNotifications() throws InterruptedException {
        long due = 0;
        for (GarbageCollectorMXBean bean : beans) {
            due += bean.getCollectionCount();
        }
        for (; reported < due || !received.isEmpty(); reported++) {
            Object[] next = received.poll(patienceSeconds, TimeUnit.SECONDS);
            if (next == null) {
                // The case will miss it, and has no use for more waits of this length.
                patienceSeconds = 1;
                reported = due;
                return;
            }
            report((Notification) next[0], next[1]);
        }
    }

    private static void report(Notification notification, Object sender) {
        GarbageCollectionNotificationInfo info =
                GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
        Workload.row("notification", sender, notification.getType(), notification.getSource(),
                notification.getSequenceNumber(), info.getGcName(), info.getGcAction(), info.getGcCause(),
                Rows.of(info.getGcInfo()));
    }
}
