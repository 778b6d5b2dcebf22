package life_cycles;

import classes.Definer;

/** Fills the heap or metaspace, and gives it back in small pieces. */
public final class Ballast {
    private static final Object[] PIECES = new Object[20_000];

    private static int count;

    private Ballast() {}

    static void fillHeap() {
        fillWithArrays(64 << 10);
        release(2);
        fillWithArrays(256);
        fillWithArrays(0);
    }

    static void fillMetaspace(byte[] largeClass, byte[] smallClass) {
        fillWithClasses(largeClass);
        release(8);
        fillWithClasses(smallClass);
    }

    // Two loops, since a lambda would need memory to be linked.
    private static void fillWithArrays(int length) {
        try {
            for (; count < PIECES.length; count++) {
                PIECES[count] = new byte[length];
            }
        } catch (OutOfMemoryError full) {
            // That is the aim.
        }
    }

    private static void fillWithClasses(byte[] classFile) {
        try {
            for (; count < PIECES.length; count++) {
                PIECES[count] = Definer.create().define(null, classFile);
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
