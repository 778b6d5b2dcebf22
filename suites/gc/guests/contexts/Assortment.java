package contexts;

import com.sun.management.ThreadMXBean;
import conform.Contexts;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;

/** Allocates objects of many shapes in a context, and measures them without JVMTI. */
public final class Assortment implements Cloneable {
    private static final int ROUNDS = 200;
    private static final int SHAPES = 7;
    /** The array of three dimensions is 1 + 2 + 6 objects. */
    static final int OBJECTS = ROUNDS * (SHAPES + 8);

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Object[] KEPT = new Object[ROUNDS * SHAPES];

    long wide;
    byte narrow;

    private Assortment() {}

    /** Returns the bytes by which the thread's counter rose for the same work outside the context. */
    @SuppressWarnings("deprecation")
    static long allocate(int context) throws CloneNotSupportedException {
        long thread = Thread.currentThread().getId();
        // The first calls link the code, which allocates.
        fill();
        THREADS.getThreadAllocatedBytes(thread);
        long first = THREADS.getThreadAllocatedBytes(thread);
        long second = THREADS.getThreadAllocatedBytes(thread);
        fill();
        long third = THREADS.getThreadAllocatedBytes(thread);
        Contexts.enter(context);
        fill();
        Contexts.leave();
        // Asking allocates too in some releases.
        return (third - second) - (second - first);
    }

    private static void fill() throws CloneNotSupportedException {
        for (int round = 0, next = 0; round < ROUNDS; round++) {
            Assortment instance = new Assortment();
            long[] numbers = new long[round];
            KEPT[next++] = instance;
            KEPT[next++] = instance.clone();
            KEPT[next++] = numbers;
            KEPT[next++] = numbers.clone();
            KEPT[next++] = new Object[round];
            KEPT[next++] = new char[2][3][round];
            KEPT[next++] = Array.newInstance(short.class, round);
        }
    }
}
