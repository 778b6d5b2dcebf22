package timers;

import java.lang.management.ManagementFactory;

/** The clocks that Java code has. */
final class Clocks {
    private Clocks() {}

    static long nanoTime() {
        return System.nanoTime();
    }

    @SuppressWarnings("deprecation") // getId's successor came with 19.
    static long cpuTime(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
    }

    static int processors() {
        return Runtime.getRuntime().availableProcessors();
    }
}
