package generated;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the beans and the counters of jstat, and checks what must hold at any moment. */
final class Gauges {
    private static final Set<String> BROKEN = new HashSet<>();

    private final List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    private final Map<String, Long> earlier = new HashMap<>();
    /** The place of each counter of the collector in the file that jstat reads. */
    private final Map<String, Integer> places = new HashMap<>();

    private ByteBuffer counters;

    Gauges() throws IOException {
        String process = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
        File file = new File("/tmp/hsperfdata_" + System.getProperty("user.name"), process);
        // A JVM need not share its counters.
        if (file.exists()) {
            try (RandomAccessFile open = new RandomAccessFile(file, "r")) {
                counters = open.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, open.length()).order(ByteOrder.nativeOrder());
            }
            findCounters();
        }
    }

    static synchronized void wrong(String rule, String text) {
        if (BROKEN.add(rule)) {
            System.out.println("wrong {" + rule + "}: " + text);
        }
    }

    /** Gives whether the JVM has taken the value. */
    static boolean set(String flag, String value) {
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).setVMOption(flag, value);
            return true;
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }

    synchronized void check() {
        // A usage cannot be made with more used than committed, or more committed than its maximum.
        String subject = "the heap";
        try {
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
            for (MemoryPoolMXBean pool : pools) {
                subject = pool.getName();
                pool.getUsage();
                pool.getPeakUsage();
                pool.getCollectionUsage();
            }
        } catch (IllegalArgumentException | InternalError impossible) {
            wrong("usage of " + subject, impossible.toString());
        }
        for (GarbageCollectorMXBean collector : collectors) {
            neverFalls("count of " + collector.getName(), collector.getCollectionCount());
            neverFalls("time of " + collector.getName(), collector.getCollectionTime());
        }
        for (Map.Entry<String, Integer> counter : places.entrySet()) {
            checkCounter(counter.getKey(), counters.getLong(counter.getValue()));
        }
    }

    /** Two counters are not written at once, so each is held against a constant or its own past. */
    private void checkCounter(String name, long value) {
        boolean isAmount = name.endsWith(".used") || name.endsWith(".capacity");
        Integer most = isAmount && name.contains(".generation.") ? places.get(name.substring(0, name.lastIndexOf('.')) + ".maxCapacity") : null;
        if (isAmount && value < 0 || most != null && value > counters.getLong(most)) {
            wrong("counter " + name, "it is " + value + (most == null ? "" : ", of at most " + counters.getLong(most)));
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

    /** The file's header has the first entry's offset at 24, and the number of entries at 28. */
    private void findCounters() {
        int entry = counters.getInt(24);
        for (int left = counters.getInt(28); left > 0; left--) {
            StringBuilder name = new StringBuilder();
            for (int at = entry + counters.getInt(entry + 4); counters.get(at) != 0; at++) {
                name.append((char) counters.get(at));
            }
            if (name.indexOf("sun.gc.") == 0 && counters.get(entry + 12) == 'J') {
                places.put(name.toString(), entry + counters.getInt(entry + 16));
            }
            entry += counters.getInt(entry);
        }
    }
}
