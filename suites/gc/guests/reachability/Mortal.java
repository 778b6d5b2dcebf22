package reachability;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** An object whose finalizer waits for leave to go on, and then resurrects it. */
final class Mortal {
    static final AtomicInteger FINALIZATIONS = new AtomicInteger();
    private static final Semaphore ENTERED = new Semaphore(0);
    private static final Semaphore MAY_RETURN = new Semaphore(0);
    private static final Semaphore RESURRECTED = new Semaphore(0);
    static volatile Mortal resurrected;

    final int[] belonging = {6, 7};

    static void collectUntilFinalizing() throws InterruptedException {
        Collect.settleBesideAFinalizer();
        Collect.await(ENTERED, 1, "the finalizer runs");
        Collect.settleBesideAFinalizer();
    }

    static void resurrectAndCollect() throws InterruptedException {
        MAY_RETURN.release(Integer.MAX_VALUE);
        Collect.await(RESURRECTED, 1, "the finalizer returns");
        Finalizers.drain();
    }

    static void dropAndCollect() throws InterruptedException {
        resurrected = null;
        Finalizers.drain();
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        FINALIZATIONS.incrementAndGet();
        ENTERED.release();
        Collect.await(MAY_RETURN, 1, "the finalizer may return");
        resurrected = this;
        RESURRECTED.release();
    }
}
