package reachability;

import conform.Report;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicIntegerArray;
import support.Provoke;

/** Finalizes a crowd of objects, and follows one {@link Mortal} through its life. */
public final class Finalizers {
    private static final int CROWD = 600;

    private static final AtomicIntegerArray RUNS = new AtomicIntegerArray(CROWD);
    private static final Semaphore FINALIZED = new Semaphore(0);
    private static final Member[] HELD = new Member[CROWD];
    private static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
    private static final Reference<?>[] WEAK = new Reference<?>[2];
    private static final Reference<?>[] PHANTOM = new Reference<?>[2];
    private static int enqueued;

    private Finalizers() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            withoutFinalization();
            return;
        }
        createCrowd();
        Provoke.young();
        Collect.settle();
        Collect.await(FINALIZED, CROWD - CROWD / 6, "the crowd is finalized");
        drain();
        Report.fact("runs", RUNS);

        createMortal();
        Mortal.collectUntilFinalizing();
        reportMortal(0);
        Mortal.resurrectAndCollect();
        reportMortal(0);
        Report.fact("product", Mortal.resurrected.belonging[0] * Mortal.resurrected.belonging[1]);
        Mortal.dropAndCollect();
        reportMortal(PHANTOM.length);
        Report.fact("runs", RUNS);
    }

    private static void withoutFinalization() throws InterruptedException {
        createMortal();
        Collect.settle();
        reportMortal(PHANTOM.length);
    }

    /** Collects, lets the finalizer thread get past all that was due, and collects what it left. */
    static void drain() throws InterruptedException {
        for (int i = 0; i < 2; i++) {
            Semaphore passed = new Semaphore(0);
            new Marker(passed).hashCode();
            Collect.settle();
            Collect.await(passed, 1, "a marker is finalized");
        }
    }

    /** Of each six, one is held, one is its clone, one throws, one is half built and two form a ring. */
    private static void createCrowd() throws CloneNotSupportedException {
        for (int i = 0; i < CROWD; i += 6) {
            HELD[i] = new Member(i, false);
            HELD[i].copy().index = i + 1;
            new Member(i + 2, false).throwsWhenFinalized = true;
            try {
                HELD[i + 3] = new Member(i + 3, true);
            } catch (IllegalStateException expected) {
                // The constructor of Object has completed, so the object is finalizable.
            }
            Member first = new Member(i + 4, false);
            first.partner = new Heir(i + 5);
            first.partner.partner = first;
        }
    }

    private static void createMortal() {
        Mortal mortal = new Mortal();
        Object[] referents = {mortal, mortal.belonging};
        for (int i = 0; i < referents.length; i++) {
            WEAK[i] = new WeakReference<>(referents[i]);
            PHANTOM[i] = new PhantomReference<>(referents[i], QUEUE);
        }
    }

    private static void reportMortal(int due) throws InterruptedException {
        while ((enqueued < due ? Collect.next(QUEUE) : QUEUE.poll()) != null) {
            enqueued++;
        }
        Report.fact("weak", Referents.states(WEAK));
        Report.fact("phantoms enqueued", enqueued);
        Report.fact("finalizations", Mortal.FINALIZATIONS);
    }

    private static class Member implements Cloneable {
        int index;
        boolean throwsWhenFinalized;
        Member partner;

        Member(int index, boolean fails) {
            this.index = index;
            if (fails) {
                throw new IllegalStateException();
            }
        }

        Member copy() throws CloneNotSupportedException {
            return (Member) clone();
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            RUNS.incrementAndGet(index);
            FINALIZED.release();
            if (throwsWhenFinalized) {
                throw new IllegalStateException();
            }
        }
    }

    private static final class Heir extends Member {
        Heir(int index) {
            super(index, false);
        }
    }

    private static final class Marker {
        private final Semaphore passed;

        Marker(Semaphore passed) {
            this.passed = passed;
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            passed.release();
        }
    }
}
