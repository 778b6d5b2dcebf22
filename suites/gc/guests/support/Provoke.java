package support;

import conform.Report;
import java.io.File;
import java.lang.ref.WeakReference;

/**
 * Provokes collections, and returns when they are over. It asks no bean, so it loads quickly and
 * does not depend on what it is used to check. Its flags are in {@code src/provoke.rs}.
 */
public final class Provoke {
    private static final int FRAGMENTS = 4096;
    /** More than start-up takes where no other Java code runs. */
    private static final long CROWDED = 6 << 20;

    private static volatile byte[] sink;
    private static byte[][] fragments;

    private Provoke() {}

    /** Runs the steps that the arguments name, between two marks. */
    public static void main(String[] steps) {
        settle();
        mark();
        for (String step : steps) {
            step(step);
        }
        mark();
    }

    /** Runs "Settle", "Young", "Full", "Cycle" or "Mixed". */
    public static void step(String name) {
        switch (name) {
            case "Settle":
                settle();
                break;
            case "Young":
                young();
                break;
            case "Full":
                full();
                break;
            case "Cycle":
                concurrentCycle();
                break;
            case "Mixed":
                mixed();
                break;
            default:
                throw new IllegalArgumentException(name);
        }
    }

    /**
     * Empties eden if other Java code, such as JFR's, has filled much of it, so that the next pause
     * is one that the guest means to cause. Not for ZGC and Shenandoah.
     */
    public static void settle() {
        if (used() > CROWDED) {
            young();
        }
    }

    /** Reports how far the log has got. The collections between two marks are the guest's own. */
    public static void mark() {
        Report.fact("mark", logLength());
    }

    public static long logLength() {
        return new File("gc.log").length();
    }

    /**
     * Allocates garbage until a collection happens: one young pause, or two if nearly all of eden
     * is live and tenured at once. ZGC and Shenandoah may still be in their cycle afterwards.
     */
    public static void young() {
        // A reference that the pause tenures is not cleared, so a drop in usage counts too.
        WeakReference<Object> canary = new WeakReference<>(new Object());
        long before = 0;
        for (long now = used(); now >= before && canary.get() != null; now = used()) {
            before = now;
            sink = new byte[4096];
        }
        sink = null;
    }

    /** One full pause, or one cycle of ZGC or Shenandoah. Not with {@code G1_CONCURRENT}. */
    public static void full() {
        System.gc();
    }

    /** G1's young, remark and cleanup pause, and the rest of the cycle. Needs {@code G1_CONCURRENT}. */
    public static void concurrentCycle() {
        System.gc();
    }

    /** A young pause, a cycle, a young pause and one mixed pause. Needs {@code G1_MIXED}. */
    public static void mixed() {
        fragmentOldGeneration();
        concurrentCycle();
        young();
        young();
    }

    /**
     * Tenures 4 MiB in a young pause and drops three quarters, so that only evacuation frees them.
     * The second {@link #young} after the next cycle is then mixed. Needs {@code G1_MIXED}.
     */
    public static void fragmentOldGeneration() {
        fragments = new byte[FRAGMENTS][];
        for (int i = 0; i < FRAGMENTS; i++) {
            fragments[i] = new byte[1024];
        }
        young();
        for (int i = 0; i < FRAGMENTS; i++) {
            if (i % 4 != 0) {
                fragments[i] = null;
            }
        }
    }

    private static long used() {
        Runtime runtime = Runtime.getRuntime();
        while (true) {
            long total = runtime.totalMemory();
            long free = runtime.freeMemory();
            if (total == runtime.totalMemory()) {
                return total - free;
            }
        }
    }
}
