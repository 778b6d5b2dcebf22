// requires: jdk >= 9
package reachability;

import conform.Report;
import java.lang.ref.Cleaner;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Registers a cleaning action for each of some objects, and counts its runs. */
public final class Cleaners {
    private static final int OBJECTS = 200;

    private static final AtomicIntegerArray RUNS = new AtomicIntegerArray(OBJECTS);
    private static final Semaphore CLEANED = new Semaphore(0);
    private static final Object[] HELD = new Object[OBJECTS];
    private static final Cleaner.Cleanable[] CLEANABLES = new Cleaner.Cleanable[OBJECTS];

    private Cleaners() {}

    public static void main(String[] arguments) throws InterruptedException {
        register();
        report(3 * OBJECTS / 4);
        for (int i = 0; i < OBJECTS; i += 4) {
            HELD[i] = null;
        }
        report(OBJECTS / 4);
        for (Cleaner.Cleanable cleanable : CLEANABLES) {
            if (cleanable != null) {
                cleanable.clean();
            }
        }
        report(0);
    }

    /**
     * Of each four objects, one is held and one is cleaned by hand. The other two lose their
     * {@code Cleanable}, and one's action throws. The cleaner itself is dropped too.
     */
    private static void register() {
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < OBJECTS; i++) {
            Object object = new Object();
            HELD[i] = i % 4 == 0 ? object : null;
            Cleaner.Cleanable cleanable = cleaner.register(object, new Action(i));
            CLEANABLES[i] = i % 4 < 2 ? cleanable : null;
            if (i % 4 == 1) {
                cleanable.clean();
            }
        }
    }

    private static void report(int due) throws InterruptedException {
        Collect.settle();
        Collect.await(CLEANED, due, "the cleaning actions have run");
        Report.fact("runs", RUNS);
    }

    private static final class Action implements Runnable {
        private final int index;

        Action(int index) {
            this.index = index;
        }

        @Override
        public void run() {
            RUNS.incrementAndGet(index);
            CLEANED.release();
            if (index % 4 == 3) {
                throw new IllegalStateException();
            }
        }
    }
}
