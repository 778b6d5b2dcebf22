package races;

import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLong;

/** Makes garbage beside what a race keeps. */
final class Allocator implements Runnable {
    private static final int HUGE = (2 << 20) - 1024;
    private static final long[][] BALLAST = new long[64][];
    private static final AtomicLong REFUSALS = new AtomicLong();

    private static volatile Object garbage;
    private static volatile boolean isOver;

    private Allocator() {}

    static boolean isUnderZgc() {
        return ManagementFactory.getGarbageCollectorMXBeans().get(0).getName().startsWith("ZGC");
    }

    static void keep(int kilobytes) {
        for (int index = 0; index < BALLAST.length; index++) {
            BALLAST[index] = new long[kilobytes * 128 / BALLAST.length];
            BALLAST[index][index] = index + 1;
        }
    }

    static boolean isIntact() {
        for (int index = 0; index < BALLAST.length; index++) {
            if (BALLAST[index][index] != index + 1) {
                return false;
            }
        }
        return true;
    }

    static Reference<Object> dropOne() {
        return new WeakReference<>(new Object());
    }

    static boolean isCleared(Reference<Object> reference) {
        return reference.get() == null;
    }

    /** They compete for the room that each collection makes. */
    static void startRivals(int count) {
        for (int index = 0; index < count; index++) {
            Thread rival = new Thread(new Allocator());
            rival.setDaemon(true);
            rival.start();
        }
    }

    static void stopRivals() {
        isOver = true;
    }

    /** Gives how many allocations have been refused so far, on any thread. */
    static long allocate() {
        try {
            garbage = new byte[HUGE];
            for (int count = 0; count < 16; count++) {
                garbage = new byte[HUGE / 256];
            }
        } catch (OutOfMemoryError refused) {
            REFUSALS.incrementAndGet();
        }
        return REFUSALS.get();
    }

    @Override
    public void run() {
        while (!isOver && allocate() == 0) {
            garbage = null;
        }
    }
}
