package costs;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Counts collections without allocating, so that it works in a full heap. */
final class Collections {
    private static final GarbageCollectorMXBean[] BEANS =
            ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);
    private static final String[] FULL = {"MarkSweepCompact", "PS MarkSweep", "G1 Old Generation"};

    private Collections() {}

    /** Those that stop the program for the whole heap. A concurrent collector has no bean for them. */
    static long full() {
        for (GarbageCollectorMXBean bean : BEANS) {
            for (String name : FULL) {
                if (bean.getName().equals(name)) {
                    return bean.getCollectionCount();
                }
            }
        }
        return 0;
    }

    /** A cycle counts once, however many pauses it has. */
    static long all() {
        long count = 0;
        for (GarbageCollectorMXBean bean : BEANS) {
            count += bean.getName().endsWith("Pauses") ? 0 : bean.getCollectionCount();
        }
        return count;
    }
}
