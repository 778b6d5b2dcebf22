package contexts;

import conform.Contexts;
import java.util.concurrent.CountDownLatch;

/** Allocates byte arrays in contexts, and keeps them on shelves that belong to no context. */
public final class Tenant {
    private static volatile byte[] sink;
    private static boolean chargesExplicitly;

    private Tenant() {}

    /** Also runs the code once, since linking it allocates. */
    static void prepare(boolean explicitly) {
        chargesExplicitly = explicitly;
        fill(new byte[1][], 1, 0);
    }

    /** Allocates {@code kept * stride} arrays, and returns the first of each stride. */
    static byte[][] allocate(int context, int kept, int stride, int length) {
        byte[][] shelf = new byte[kept][];
        Contexts.enter(context);
        fill(shelf, stride, length);
        Contexts.leave();
        return shelf;
    }

    /** Does the same in one thread per context, all at once. Returns their shelves. */
    static Object[] allocateInThreads(int[] contexts, final int kept, final int stride, final int length)
            throws InterruptedException {
        final Object[] shelves = new Object[contexts.length];
        final CountDownLatch started = new CountDownLatch(contexts.length);
        Thread[] threads = new Thread[contexts.length];
        for (int i = 0; i < threads.length; i++) {
            final int index = i;
            final int context = contexts[i];
            threads[i] = new Thread() {
                @Override
                public void run() {
                    started.countDown();
                    while (started.getCount() > 0) {
                        Thread.yield();
                    }
                    shelves[index] = allocate(context, kept, stride, length);
                }
            };
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return shelves;
    }

    /** Allocates one array in each context in turn, and one after leaving the last. */
    static byte[][] wander(int[] contexts, int length) {
        byte[][] shelf = new byte[contexts.length + 1][];
        for (int i = 0; i < contexts.length; i++) {
            Contexts.enter(contexts[i]);
            shelf[i] = newArray(length);
        }
        Contexts.leave();
        shelf[contexts.length] = newArray(length);
        return shelf;
    }

    static void chargeAll(int context, byte[][] shelf) {
        Contexts.enter(context);
        for (byte[] array : shelf) {
            Contexts.charge(array);
        }
        Contexts.leave();
    }

    /** Drops the first arrays that are still on the shelf. */
    static void release(byte[][] shelf, int count) {
        for (int i = 0, left = count; left > 0; i++) {
            if (shelf[i] != null) {
                shelf[i] = null;
                left--;
            }
        }
    }

    private static void fill(byte[][] shelf, int stride, int length) {
        for (int i = 0; i < shelf.length * stride; i++) {
            if (i % stride == 0) {
                shelf[i / stride] = newArray(length);
            } else {
                // Else a compiler could leave the allocation out.
                sink = newArray(length);
                sink = null;
            }
        }
    }

    private static byte[] newArray(int length) {
        byte[] array = new byte[length];
        if (chargesExplicitly) {
            Contexts.charge(array);
        }
        return array;
    }
}
