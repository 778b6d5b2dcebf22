package queries;

import agents.Keeper;
import com.sun.management.ThreadMXBean;
import conform.Report;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;

/** Reports the size of objects beside the bytes that the thread allocated to make them. */
public final class Sizes {
    private static final Class<?>[] ELEMENTS = {byte.class, char.class, int.class, long.class, Object.class};
    private static final int[] LENGTHS = {0, 1, 3, 4, 5, 8, 9, 1001};
    private static final int INSTANCES = 3;
    private static final int COPIES = 64;
    private static final Instrumentation AGENT = Keeper.agent(0);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static volatile Object made;

    static class Small {
        byte one;
    }

    static final class Large extends Small {
        long wide;
        Object reference;
        short narrow;
    }

    static final class Statics {
        static long first, second, third, fourth;
    }

    private Sizes() {}

    private static Object make(int shape) {
        if (shape < INSTANCES) {
            return shape == 0 ? new Object() : shape == 1 ? new Small() : new Large();
        }
        int array = shape - INSTANCES;
        return Array.newInstance(ELEMENTS[array / LENGTHS.length], LENGTHS[array % LENGTHS.length]);
    }

    @SuppressWarnings("deprecation") // Thread.threadId came with 19.
    private static long allocatedFor(int shape, int copies) {
        long thread = Thread.currentThread().getId();
        long least = Long.MAX_VALUE;
        // The least of several rounds is free of what the JVM allocates once.
        for (int round = 0; round < 3; round++) {
            long before = THREADS.getThreadAllocatedBytes(thread);
            for (int copy = 0; copy < copies; copy++) {
                made = make(shape);
            }
            least = Math.min(least, THREADS.getThreadAllocatedBytes(thread) - before);
        }
        return least;
    }

    public static void main(String[] arguments) {
        Report.fact("statics count",
                AGENT.getObjectSize(Statics.class) >= AGENT.getObjectSize(Small.class) + 4 * Long.BYTES);
        for (int shape = 0; shape < INSTANCES + ELEMENTS.length * LENGTHS.length; shape++) {
            Report.fact("allocated", (allocatedFor(shape, COPIES) - allocatedFor(shape, 0)) / COPIES);
            Report.fact("size", AGENT.getObjectSize(made));
            Report.fact("shape", made.getClass().getSimpleName() + (shape < INSTANCES ? "" : Array.getLength(made)));
        }
    }
}
