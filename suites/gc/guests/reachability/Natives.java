package reachability;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;

/** Objects and collections for cases that hold references through JNI. */
public final class Natives {
    private static final Semaphore COLLECTED = new Semaphore(0);

    private static Object[] candidates;
    private static Reference<?>[] weak;
    private static Object[] ballast;
    private static volatile byte[] sink;

    private Natives() {}

    static Object newMortal() {
        return new Mortal();
    }

    /** Allocates garbage, so that collectors find it worthwhile to move its neighbours. */
    static void litter(int kibibytes) {
        for (int i = 0; i < kibibytes / 4; i++) {
            sink = new byte[4096];
        }
        sink = null;
    }

    /** Makes marking last, with a list that only one thread can follow. */
    static void addBallast(int links) {
        for (int i = 0; i < links; i++) {
            ballast = new Object[] {ballast};
        }
    }

    /** Each candidate is an array that holds an array with its index. */
    static Object[] createCandidates(int count) {
        candidates = new Object[count];
        weak = new Reference<?>[count];
        for (int i = 0; i < count; i++) {
            candidates[i] = new Object[] {new int[] {i}};
            weak[i] = new WeakReference<>(candidates[i]);
        }
        return candidates;
    }

    static void dropCandidatesAndStartCollecting() {
        candidates = null;
        new Thread() {
            @Override
            public void run() {
                System.gc();
                COLLECTED.release();
            }
        }.start();
    }

    static boolean hasCollected() {
        return COLLECTED.tryAcquire();
    }

    static Object candidate(int index) {
        return weak[index].get();
    }
}
