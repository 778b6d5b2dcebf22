package reachability;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.concurrent.Semaphore;

/** Lets allocations fail while other threads queue up for collections that may keep soft references. */
final class Rivals {
    private static final int THREADS = 3;
    private static final int REQUESTS = 3 * THREADS;
    /** A JVM with the race loses it in about nine rounds of ten. */
    private static final int ROUNDS = 12;

    private static final Semaphore DUE = new Semaphore(0);
    private static final Semaphore DONE = new Semaphore(0);
    private static byte[] tooLarge;

    private Rivals() {}

    /** Whether a soft reference is cleared by the time of each error. */
    static boolean softOnesAreCleared() {
        for (int i = 0; i < THREADS; i++) {
            Thread rival = new Thread(Rivals::collectWhenDue);
            rival.setDaemon(true);
            rival.start();
        }
        boolean cleared = true;
        for (int round = 0; cleared && round < ROUNDS; round++) {
            // The requests are limited, or they could starve the allocation.
            DUE.release(REQUESTS);
            Collect.await(DONE, 1, "a rival had collected");
            cleared = isClearedAtAnError();
            Collect.await(DONE, REQUESTS - 1, "the rivals had finished");
        }
        return cleared;
    }

    private static void collectWhenDue() {
        while (true) {
            DUE.acquireUninterruptibly();
            System.gc();
            DONE.release();
        }
    }

    /** The heap stays nearly empty, so only the failed allocation gives cause to clear. */
    private static boolean isClearedAtAnError() {
        Reference<Object> soft = new SoftReference<>(new Object());
        try {
            tooLarge = new byte[(int) Runtime.getRuntime().maxMemory() - 1024];
        } catch (OutOfMemoryError expected) {
            return soft.get() == null;
        }
        throw new IllegalStateException("an array of " + tooLarge.length + " bytes fitted");
    }
}
