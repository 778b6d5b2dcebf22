package beans;

import com.sun.management.ThreadMXBean;
import conform.Report;
import java.lang.management.ManagementFactory;

/** Asks for the allocated bytes of threads that have none to report. */
public final class AllocatedBytesCalls {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private AllocatedBytesCalls() {}

    public static void main(String[] arguments) throws InterruptedException {
        long self = AllocatedBytes.idOf(Thread.currentThread());
        Thread other = new Thread();
        THREADS.setThreadAllocatedMemoryEnabled(true);
        ask("not started", AllocatedBytes.idOf(other));
        other.start();
        other.join();
        ask("ended", AllocatedBytes.idOf(other));
        ask("unknown", Long.MAX_VALUE);
        ask("zero", 0);
        ask("negative", -1);
        for (boolean isEnabled : new boolean[] {false, true}) {
            THREADS.setThreadAllocatedMemoryEnabled(isEnabled);
            Report.fact("is enabled", THREADS.isThreadAllocatedMemoryEnabled());
            ask(isEnabled ? "enabled" : "disabled", self);
        }
        Report.fact("no ids", THREADS.getThreadAllocatedBytes(new long[0]).length);
        try {
            THREADS.getThreadAllocatedBytes(null);
        } catch (NullPointerException thrown) {
            Report.fact("null", "NullPointerException");
        }
    }

    /** Asks for the id alone, then in an array of one, and then as the second of two. */
    private static void ask(String key, long id) {
        long[][] arrays = {null, {id}, {AllocatedBytes.idOf(Thread.currentThread()), id}};
        for (long[] ids : arrays) {
            try {
                long bytes = ids == null
                        ? THREADS.getThreadAllocatedBytes(id)
                        : THREADS.getThreadAllocatedBytes(ids)[ids.length - 1];
                Report.fact(key, bytes >= 0 ? "bytes" : bytes);
            } catch (IllegalArgumentException thrown) {
                Report.fact(key, "IllegalArgumentException");
            }
        }
    }
}
