package objects;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Objects of various sizes, and what their allocation costs by the JVM's own accounting. */
public final class Sizes {
    static Object latest;

    private Sizes() {}

    static Object make(int sort) {
        switch (sort) {
            case 0: return new Object();
            case 1: return new Wide();
            case 2: return new Wider();
            case 3: return new byte[0];
            case 4: return new byte[1001];
            case 5: return new Object[33];
            default: return new long[9000];
        }
    }

    /** The bytes that one {@code make} allocates. The division drops the cost of measuring. */
    @SuppressWarnings("deprecation")
    static long cost(int sort) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long id = Thread.currentThread().getId();
        latest = make(sort);
        threads.getThreadAllocatedBytes(id);
        long before = threads.getThreadAllocatedBytes(id);
        for (int round = 0; round < 200; round++) {
            latest = make(sort);
        }
        return (threads.getThreadAllocatedBytes(id) - before) / 200;
    }

    static class Wide {
        static long s0, s1, s2, s3, s4, s5, s6, s7;
        long a, b, c, d;
    }

    static final class Wider extends Wide {
        long e, f, g, h;
    }
}
