package life_cycles;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** Has an object pass through events, lets go of it, and collects without leaving the frame. */
public final class Passers {
    static Object field;

    private Passers() {}

    static boolean isFreed() throws InterruptedException {
        Reference<Object> reference = pass();
        Reference<Object> fresh = new WeakReference<>(new Object());
        System.gc();
        return reference.get() == null && fresh.get() == null;
    }

    private static Reference<Object> pass() throws InterruptedException {
        RuntimeException passer = make();
        field = passer;
        field = field == null ? passer : null;
        synchronized (passer) {
            passer.wait(1);
        }
        try {
            throw passer;
        } catch (RuntimeException caught) {
            return new WeakReference<>(caught);
        }
    }

    private static RuntimeException make() {
        return new RuntimeException();
    }
}
