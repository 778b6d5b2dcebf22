package beans;

import com.sun.management.GarbageCollectionNotificationInfo;
import conform.Report;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Semaphore;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Adds and removes listeners between Serial's full collections. Each reports which it hears of. */
public final class Listeners implements NotificationListener {
    private static volatile long earlierCollections;

    private final Semaphore heard = new Semaphore(0);

    public static void main(String[] arguments) throws Exception {
        NotificationEmitter emitter = null;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            if (bean.getName().equals("MarkSweepCompact")) {
                emitter = (NotificationEmitter) bean;
                earlierCollections = bean.getCollectionCount();
            }
        }
        Listeners first = new Listeners();
        Listeners second = new Listeners();
        System.gc();
        emitter.addNotificationListener(first, null, "first");
        emitter.addNotificationListener(second, null, "second");
        collect(first, second);
        emitter.removeNotificationListener(first);
        collect(second);
        emitter.removeNotificationListener(second, null, "second");
        System.gc();
        emitter.addNotificationListener(first, null, "first");
        collect(first);
        try {
            emitter.removeNotificationListener(second);
        } catch (ListenerNotFoundException thrown) {
            Report.fact("removed twice", "ListenerNotFoundException");
        }
    }

    private static void collect(Listeners... listeners) throws InterruptedException {
        System.gc();
        for (Listeners listener : listeners) {
            listener.heard.acquire();
        }
    }

    @Override
    public void handleNotification(Notification notification, Object name) {
        CompositeData data = (CompositeData) notification.getUserData();
        long id = GarbageCollectionNotificationInfo.from(data).getGcInfo().getId();
        Report.fact(name.toString(), id - earlierCollections);
        heard.release();
    }
}
