package reachability;

import conform.Report;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Arrays;

/** Runs out of memory while soft references are in use. */
public final class SoftReferences {
    private static final int SOFT = 64;
    private static final int CHUNK = 4 << 20;

    private static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
    private static final Reference<?>[] SOFTLY = new Reference<?>[SOFT];
    private static final Object HELD = new Object();
    private static final Reference<Object> TO_HELD = new SoftReference<>(HELD, QUEUE);
    private static Reference<Object> weakToSoft;
    private static byte[][] ballast;

    private SoftReferences() {}

    public static void main(String[] arguments) throws Exception {
        if (Arrays.asList(arguments).contains("rivals")) {
            Report.fact("cleared in spite of other collections", Rivals.softOnesAreCleared());
        }
        prepare(0, SOFT / 2);
        System.gc();
        // Half of the references are old by now, and half are young.
        prepare(SOFT / 2, SOFT);
        int uncleared = exhaustMemory();
        Report.fact("uncleared at the error", uncleared);
        Report.fact("weak one is cleared", weakToSoft.get() == null);
        Report.fact("held one stays", TO_HELD.get() == HELD);
        int enqueued = 0;
        while (enqueued < SOFT - uncleared && Collect.next(QUEUE) != null) {
            enqueued++;
        }
        Collect.settle();
        Report.fact("not enqueued", SOFT - enqueued);
        Report.fact("left in the queue", QUEUE.poll());

        // A cache of twice the heap's size must fit.
        Reference<?>[] cache = new Reference<?>[(int) (2 * Runtime.getRuntime().maxMemory() / CHUNK)];
        boolean fits = true;
        try {
            for (int i = 0; i < cache.length; i++) {
                cache[i] = new SoftReference<>(new byte[CHUNK]);
            }
        } catch (OutOfMemoryError error) {
            fits = false;
        }
        Report.fact("cache fits", fits && cache[cache.length - 1] != null);
    }

    /** Each referent has two soft references. */
    private static void prepare(int from, int to) {
        for (int i = from; i < to; i += 2) {
            Object referent = new byte[1024];
            SOFTLY[i] = new SoftReference<>(referent, QUEUE);
            SOFTLY[i + 1] = new SoftReference<>(referent, QUEUE);
            weakToSoft = new WeakReference<>(referent);
        }
    }

    /** Returns how many soft references are not cleared when the error is thrown. */
    private static int exhaustMemory() {
        ballast = new byte[1024][];
        try {
            for (int i = 0; ; i++) {
                ballast[i] = new byte[CHUNK];
            }
        } catch (OutOfMemoryError expected) {
            int uncleared = 0;
            for (Reference<?> reference : SOFTLY) {
                uncleared += reference.get() == null ? 0 : 1;
            }
            ballast = null;
            return uncleared;
        }
    }
}
