package reachability;

import conform.Report;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** Clears and enqueues references of each kind without the collector. */
public final class ByHand {
    private static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
    private static final Object REFERENT = new Object();

    private static Reference<Object> garbage;

    private ByHand() {}

    public static void main(String[] arguments) throws Exception {
        for (Reference<?> reference : ofEachKind(QUEUE)) {
            Report.fact("refers to the referent", Referents.refersTo(reference, REFERENT));
            Report.fact("refers to another", Referents.refersTo(reference, QUEUE));
            reference.clear();
            Report.fact("refers to null after clear", Referents.refersTo(reference, null));
            Report.fact("get after clear", reference.get());
            Report.fact("queue after clear", QUEUE.poll());
        }
        for (Reference<?> reference : ofEachKind(QUEUE)) {
            Report.fact("first enqueue", reference.enqueue());
            Report.fact("second enqueue", reference.enqueue());
            Report.fact("empty after enqueue", reference.get() == null);
            Report.fact("polled", QUEUE.poll() == reference);
            Report.fact("enqueue after poll", reference.enqueue());
            Report.fact("queue at the end", QUEUE.poll());
        }
        for (Reference<?> reference : ofEachKind(null)) {
            Report.fact("enqueue without a queue", reference.enqueue());
        }
        // A compiled frame may hold on to an object that it has made, so another thread makes this one.
        Thread maker = new Thread(() -> garbage = new WeakReference<>(new Object()));
        maker.start();
        maker.join();
        Report.fact("garbage is cleared", Collect.untilCleared(garbage));
    }

    private static Reference<?>[] ofEachKind(ReferenceQueue<Object> queue) {
        return new Reference<?>[] {
            new SoftReference<>(REFERENT, queue),
            new WeakReference<>(REFERENT, queue),
            new PhantomReference<>(REFERENT, queue),
        };
    }
}
