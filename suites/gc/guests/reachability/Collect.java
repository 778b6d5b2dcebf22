package reachability;

import conform.Report;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Collects and waits, and fails the case where that comes to nothing. */
final class Collect {
    private static final long PATIENCE_MILLIS = 20_000;
    /** {@code System.gc()} promises only an effort. */
    private static final int ATTEMPTS = 10;
    /** While another thread is in a critical region, the call may return at once. */
    private static final int MOST_IGNORED = 100;

    private Collect() {}

    /** Collects until the reference is cleared. Returns whether it was. */
    static boolean untilCleared(Reference<?> reference) {
        int ignored = 0;
        for (int collections = 0; collections < ATTEMPTS && ignored < MOST_IGNORED; ) {
            Reference<Object> witness = new WeakReference<>(new Object());
            System.gc();
            if (reference.get() == null) {
                return true;
            } else if (witness.get() == null) {
                collections++;
            } else {
                ignored++;
                LockSupport.parkNanos(1_000_000);
            }
        }
        return false;
    }

    /**
     * Collects until a canary is enqueued, and then again. By the second, the thread that enqueues
     * references has dealt with what was pending before the first.
     */
    static void settle() throws InterruptedException {
        for (int i = 0; i < 2; i++) {
            ReferenceQueue<Object> queue = new ReferenceQueue<>();
            Reference<Object> canary = new WeakReference<>(new Object(), queue);
            if (!untilCleared(canary) || next(queue) != canary) {
                throw new IllegalStateException("no collection cleared and enqueued a canary");
            }
        }
    }

    /** Like {@link #settle}, while a finalizer may block. In OpenJ9 that also holds up the enqueuing. */
    static void settleBesideAFinalizer() throws InterruptedException {
        if (!System.getProperty("java.vm.name").contains("OpenJ9")) {
            settle();
        } else if (!untilCleared(new WeakReference<>(new Object()))) {
            throw new IllegalStateException("no collection cleared a canary");
        }
    }

    /** The queue's next reference, or null if none comes. */
    static Reference<?> next(ReferenceQueue<?> queue) throws InterruptedException {
        return queue.remove(PATIENCE_MILLIS);
    }

    static void await(Semaphore signals, int count, String what) {
        try {
            if (!signals.tryAcquire(count, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                // Not an exception, which a finalizer or a cleaner would swallow.
                Report.error("waited in vain until " + what);
                Runtime.getRuntime().halt(1);
            }
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }
}
