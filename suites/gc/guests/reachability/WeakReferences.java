package reachability;

import conform.Report;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import support.Provoke;

/** Weak and phantom references to objects of each reachability, through young and full collections. */
public final class WeakReferences {
    private static final int OBJECTS = 500;

    private static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
    private static final Object[] HELD = new Object[OBJECTS];
    private static final List<Reference<?>> WEAK = new ArrayList<>();
    private static final List<Reference<?>> PHANTOM = new ArrayList<>();
    private static final Reference<?>[] CHAIN = new Reference<?>[4];
    private static final Reference<?>[] SOFTLY = new Reference<?>[2];
    private static Object chainHead;
    private static Reference<?> clearedByHand;

    private WeakReferences() {}

    public static void main(String[] arguments) throws Exception {
        prepare();
        release(1);
        Provoke.young();
        reportGroups();
        Collect.settle();
        reportGroups();
        reportReferents(1);

        // By now the references are old, and so is the chain.
        release(2);
        chainHead = null;
        Provoke.young();
        reportGroups();
        Collect.settle();
        reportGroups();
        reportReferents(2);
    }

    private static void prepare() {
        for (int i = 0; i < OBJECTS; i++) {
            HELD[i] = new int[i];
            WEAK.add(new WeakReference<>(HELD[i], QUEUE));
            PHANTOM.add(new PhantomReference<>(HELD[i], QUEUE));
        }
        // Neither of these may ever be enqueued.
        new WeakReference<>(new Object(), QUEUE).get();
        clearedByHand = new WeakReference<>(new Object(), QUEUE);
        clearedByHand.clear();

        Object tail = new Object();
        chainHead = new Object[] {new Object[] {tail}};
        CHAIN[0] = new WeakReference<>(tail);
        CHAIN[1] = new WeakReference<>(tail);
        CHAIN[2] = new WeakReference<>(chainHead);
        CHAIN[3] = new WeakReference<>(chainHead);

        Object soft = new Object();
        SOFTLY[0] = new WeakReference<>(soft);
        SOFTLY[1] = new SoftReference<>(soft);
    }

    private static void release(int remainder) {
        for (int i = remainder; i < OBJECTS; i += 5) {
            HELD[i] = null;
        }
    }

    private static void reportGroups() {
        Report.fact("chain", Referents.states(CHAIN));
        Report.fact("softly", Referents.states(SOFTLY));
    }

    /** Reports the weak references' states, and what was enqueued since the last time. */
    private static void reportReferents(int remainder) throws Exception {
        Report.fact("weak", Referents.states(WEAK.toArray(new Reference<?>[0])));
        int wrong = 0;
        for (int i = 0; i < OBJECTS; i += 5) {
            wrong += WEAK.get(i).get() == HELD[i] && PHANTOM.get(i).get() == null ? 0 : 1;
        }
        Report.fact("wrong referents", wrong);

        StringBuilder enqueued = new StringBuilder();
        for (int count = 0; ; count++) {
            Reference<?> reference = count < 2 * OBJECTS / 5 ? Collect.next(QUEUE) : QUEUE.poll();
            if (reference == null) {
                break;
            }
            boolean weak = reference instanceof WeakReference;
            enqueued.append(weak ? " weak" : " phantom").append((weak ? WEAK : PHANTOM).indexOf(reference));
        }
        Report.fact("enqueued", enqueued);
        Report.fact("live phantom refers to its object", Referents.refersTo(PHANTOM.get(0), HELD[0]));
        Report.fact("live phantom refers to null", Referents.refersTo(PHANTOM.get(0), null));
        Report.fact("enqueued phantom refers to null", Referents.refersTo(PHANTOM.get(remainder), null));
    }
}
