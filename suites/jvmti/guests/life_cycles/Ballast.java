package life_cycles;

import classes.Definer;

/** Fills the heap or metaspace, and gives it back in small pieces. */
public final class Ballast {
    private static final Object[] PIECES = new Object[20_000];

    private static int count;

    private Ballast() {}

    static void fillHeap() {
        fill(null, 64 << 10);
        release(2);
        fill(null, 256);
        fill(null, 0);
    }

    static void fillMetaspace(byte[] largeClass, byte[] smallClass) {
        fill(largeClass, 0);
        release(8);
        fill(smallClass, 0);
    }

    private static void fill(byte[] classFile, int length) {
        try {
            while (count < PIECES.length) {
                PIECES[count] = classFile == null ? new byte[length] : Definer.create().define(null, classFile);
                count++;
            }
        } catch (OutOfMemoryError full) {
            // That is the aim.
        }
    }

    /** Gives whether there was a piece left. It needs no memory. */
    static boolean release(int pieces) {
        boolean hadSome = count > 0;
        for (int left = pieces; left > 0 && count > 0; left--) {
            PIECES[--count] = null;
        }
        return hadSome;
    }
}
