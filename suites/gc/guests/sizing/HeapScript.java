package sizing;

import conform.Flags;
import com.sun.management.OperatingSystemMXBean;
import conform.Platform;
import conform.Report;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import support.Provoke;

/** Takes the steps in its arguments, and reports the heap's sizes before them and after each. */
public final class HeapScript {
    private static final int CHUNK = 8 << 10;
    /** No less than an array's header, so that a chunk is no larger than {@code CHUNK}. */
    private static final int HEADER = 16;
    private static final long PATIENCE_NANOS = 20_000_000_000L;

    private static final Runtime RUNTIME = Runtime.getRuntime();
    private static final List<byte[]> CHUNKS = new ArrayList<>();
    private static final List<byte[]> ARRAYS = new ArrayList<>();
    private static volatile byte[] sink;

    private HeapScript() {}

    public static void main(String[] steps) throws Exception {
        report("start");
        for (String step : steps) {
            take(step.split("="));
            report(step);
        }
    }

    private static void take(String[] step) throws Exception {
        switch (step[0]) {
            case "hold":
                hold((Integer.parseInt(step[1]) << 20) / CHUNK);
                break;
            case "array":
                ARRAYS.add(new byte[Integer.parseInt(step[1])]);
                break;
            case "fill":
                fillEden();
                break;
            case "set":
                Flags.set(step[1], step[2]);
                break;
            case "await":
                awaitShrinking(Long.parseLong(step[1]) << 20);
                break;
            case "ram":
                reportRam();
                break;
            case "resident":
                Report.fact("resident KiB", Platform.residentKibibytes());
                break;
            default:
                Provoke.step(step[0]);
        }
    }

    private static void hold(int chunks) {
        while (CHUNKS.size() < chunks) {
            CHUNKS.add(new byte[CHUNK - HEADER]);
        }
        CHUNKS.subList(chunks, CHUNKS.size()).clear();
    }

    /** Measures eden by the garbage that it takes to cause a collection. */
    private static void fillEden() throws ReflectiveOperationException {
        long bytes = 0;
        for (long before = collections(); collections() == before; bytes += 4 * CHUNK) {
            for (int i = 0; i < 4; i++) {
                sink = new byte[CHUNK - HEADER];
            }
        }
        Report.fact("filled", bytes);
    }

    /** Gives up silently, since the sample that follows shows it. */
    private static void awaitShrinking(long bytes) throws InterruptedException {
        long start = System.nanoTime();
        while (RUNTIME.totalMemory() > bytes && System.nanoTime() - start < PATIENCE_NANOS) {
            Thread.sleep(2);
        }
    }

    /** By reflection, since later releases deprecate the one method that all have. */
    private static void reportRam() throws ReflectiveOperationException {
        Report.fact("ram", OperatingSystemMXBean.class.getMethod("getTotalPhysicalMemorySize")
                .invoke(ManagementFactory.getOperatingSystemMXBean()));
    }

    private static long collections() throws ReflectiveOperationException {
        return JstatCounters.read("collector.0.invocations")
                + JstatCounters.read("collector.1.invocations");
    }

    private static void report(String step) throws ReflectiveOperationException {
        long[] figures = {
            collections(),
            RUNTIME.totalMemory(),
            RUNTIME.maxMemory(),
            JstatCounters.read("generation.0.capacity"),
            JstatCounters.read("generation.0.space.0.capacity"),
            JstatCounters.read("generation.0.space.1.capacity"),
            JstatCounters.read("generation.1.capacity"),
            JstatCounters.read("generation.1.space.0.used"),
        };
        StringBuilder line = new StringBuilder(step);
        for (long figure : figures) {
            line.append(' ').append(figure);
        }
        Report.fact("sample", line);
    }
}
