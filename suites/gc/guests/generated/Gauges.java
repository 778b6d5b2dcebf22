package generated;

import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.Set;

/** Reads the beans and the counters of jstat, and checks what must hold at any moment. */
final class Gauges {
    private static final int QUICK_READS = 500;
    private static final Set<String> BROKEN = new HashSet<>();

    /** A pool throws an InternalError for a usage that cannot be, but also if the heap is full. */
    private volatile String doubtful;

    private final List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    private final Map<String, Long> earlier = new HashMap<>();
    private final Counters counters = new Counters();
    private final List<String> names = counters.startingWith("sun.gc.");

    Gauges() throws IOException {}

    static synchronized void wrong(String rule, String text) {
        if (BROKEN.add(rule)) {
            System.out.println("wrong {" + rule + "}: " + text);
        }
    }

    static synchronized boolean anyIsBroken() {
        return !BROKEN.isEmpty();
    }

    /** Gives whether the JVM has taken the value. */
    static boolean set(String flag, String value) {
        try {
            diagnose("setVMOption", flag, String.class, value);
            return true;
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }

    /** The JVM goes through its whole heap for this, dead objects included. */
    static synchronized void dumpHeap() {
        File file = new File("heap.hprof");
        try {
            diagnose("dumpHeap", file.getPath(), boolean.class, false);
        } finally {
            file.delete();
        }
    }

    /** By reflection, since older releases of OpenJ9 have the bean's interface without its methods. */
    private static void diagnose(String method, String first, Class<?> secondType, Object second) {
        try {
            HotSpotDiagnosticMXBean.class
                    .getMethod(method, String.class, secondType)
                    .invoke(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class), first, second);
        } catch (ReflectiveOperationException failed) {
            Throwable cause = failed.getCause();
            if (cause instanceof Error) {
                throw (Error) cause;
            }
            throw cause instanceof RuntimeException ? (RuntimeException) cause : new IllegalStateException(failed);
        }
    }

    /** Has another thread read the gauges without a pause, so also in the midst of a collection. */
    void watch() {
        Thread watcher = new Thread(() -> {
            while (true) {
                try {
                    for (int i = 0; i < QUICK_READS; i++) {
                        checkHeap();
                    }
                    check();
                } catch (OutOfMemoryError | LinkageError | ServiceConfigurationError whileTheHeapIsFull) {
                    Thread.yield();
                }
            }
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    /** For the end of a run in which the heap was never full. */
    void settleDoubts() {
        if (doubtful != null) {
            wrong("usage of " + doubtful, "it threw an InternalError");
        }
    }

    /** A usage cannot be made with more used than committed, or more committed than its maximum. */
    private static void checkHeap() {
        try {
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        } catch (IllegalArgumentException | InternalError impossible) {
            wrong("usage of the heap", impossible.toString());
        }
    }

    synchronized void check() {
        checkHeap();
        String subject = "";
        try {
            for (MemoryPoolMXBean pool : pools) {
                subject = pool.getName();
                pool.getUsage();
                pool.getPeakUsage();
                pool.getCollectionUsage();
            }
            for (GarbageCollectorMXBean collector : collectors) {
                subject = "the last collection of " + collector.getName();
                GcInfo last = ((com.sun.management.GarbageCollectorMXBean) collector).getLastGcInfo();
                if (last != null && (last.getEndTime() < last.getStartTime() || last.getId() > collector.getCollectionCount())) {
                    wrong(subject, "number " + last.getId() + " went from " + last.getStartTime() + " to " + last.getEndTime());
                }
            }
        } catch (IllegalArgumentException impossible) {
            wrong("usage of " + subject, impossible.toString());
        } catch (InternalError ambiguous) {
            doubtful = subject;
        }
        for (GarbageCollectorMXBean collector : collectors) {
            neverFalls("count of " + collector.getName(), collector.getCollectionCount());
            neverFalls("time of " + collector.getName(), collector.getCollectionTime());
        }
        for (String name : names) {
            checkCounter(name, counters.read(name));
        }
    }

    /** Two counters are not written at once, so each is held against a constant or its own past. */
    private void checkCounter(String name, long value) {
        boolean isAmount = name.endsWith(".used") || name.endsWith(".capacity");
        Long most = isAmount && name.contains(".generation.") ? counters.read(name.substring(0, name.lastIndexOf('.')) + ".maxCapacity") : null;
        if (isAmount && value < 0 || most != null && value > most) {
            wrong("counter " + name, "it is " + value + (most == null ? "" : ", of at most " + most));
        }
        if (name.endsWith(".invocations") || name.endsWith(".time")) {
            neverFalls("counter " + name, value);
        }
    }

    private void neverFalls(String name, long value) {
        Long before = earlier.put(name, value);
        if (before != null && value < before) {
            wrong(name, "it fell from " + before + " to " + value);
        }
    }
}
