package races;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.ObjectName;

/** Asks the beans and the diagnostic commands about a race. */
final class Observer {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();
    private static final Kept[] KEPT = new Kept[64];

    private static MBeanOperationInfo[] commands;

    static {
        for (int index = 0; index < KEPT.length; index++) {
            KEPT[index] = new Kept();
        }
    }

    private Observer() {}

    static long[] totals() {
        long collections = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            collections += collector.getCollectionCount();
        }
        return new long[] {
            THREADS.getTotalStartedThreadCount(),
            THREADS.getPeakThreadCount(),
            ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount(),
            ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount(),
            collections,
        };
    }

    /** A usage whose sizes contradict each other cannot be constructed, so the bean throws. */
    static void readUsages() {
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage();
        for (MemoryPoolMXBean pool : POOLS) {
            pool.getUsage();
            pool.getPeakUsage();
            pool.getCollectionUsage();
        }
    }

    static boolean seesDeadlock() {
        return THREADS.findDeadlockedThreads() != null || THREADS.findMonitorDeadlockedThreads() != null;
    }

    static long[] threadIds() {
        return THREADS.getAllThreadIds();
    }

    static String[] stackOfThread(Thread thread) {
        return names(thread.getStackTrace(), new MonitorInfo[0]);
    }

    /** Deprecated from 19 on, for a method that 8 lacks. */
    @SuppressWarnings("deprecation")
    static String[] stackInBean(Thread thread, boolean amongAll) {
        long id = thread.getId();
        for (ThreadInfo info : amongAll
                ? THREADS.dumpAllThreads(true, false)
                : THREADS.getThreadInfo(new long[] {id}, true, false)) {
            if (info != null && info.getThreadId() == id) {
                return names(info.getStackTrace(), info.getLockedMonitors());
            }
        }
        return new String[0];
    }

    /** Outermost first, with {@code locked} after a frame that holds the subject's own monitor. */
    private static String[] names(StackTraceElement[] frames, MonitorInfo[] monitors) {
        List<String> names = new ArrayList<>();
        for (int depth = frames.length - 1; depth >= 0; depth--) {
            if (frames[depth].getClassName().startsWith("races.Course")) {
                names.add(frames[depth].getMethodName());
            }
            for (MonitorInfo monitor : monitors) {
                if (monitor.getLockedStackDepth() == depth
                        && monitor.getIdentityHashCode() == System.identityHashCode(Course.OWN)) {
                    names.add("locked");
                }
            }
        }
        return names.toArray(new String[0]);
    }

    /** Gives nothing if the JVM has no such command. */
    static String command(String name) throws JMException {
        ObjectName bean = new ObjectName("com.sun.management:type=DiagnosticCommand");
        if (commands == null) {
            commands = ManagementFactory.getPlatformMBeanServer().getMBeanInfo(bean).getOperations();
        }
        for (MBeanOperationInfo command : commands) {
            if (command.getName().equals(name)) {
                boolean takesWords = command.getSignature().length > 0;
                return (String) ManagementFactory.getPlatformMBeanServer().invoke(bean, name,
                        takesWords ? new Object[] {new String[0]} : null,
                        takesWords ? new String[] {String[].class.getName()} : null);
            }
        }
        return "";
    }

    static final class Kept {}
}
