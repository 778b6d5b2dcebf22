package early_return;

/** Has an event of each kind in one frame, and notes how far that frame and its callers get. */
public final class Halted implements Runnable {
    static final Runnable TASK = new Halted();
    static final RuntimeException FLAW = new IllegalStateException();
    static final Error STOP = new Error("sent");

    static int watched;
    static boolean escapes;
    static int naps;
    static Throwable stoppedBy;
    static int outerCalls;
    static int innerCalls;
    static int innerEnds;
    static int initialised;
    static long result;
    static boolean holdsLock = Thread.holdsLock(FLAW);

    static void letEscape() {
        escapes = true;
    }

    static void awaitStop(int mostNaps) {
        naps = mostNaps;
    }

    /** Its loader then has nothing to do, so that the class is prepared right above {@code inner}. */
    static Class<?> loadLate() {
        return Late.class;
    }

    @Override
    public void run() {
        try {
            try {
                result = 1000 + outer();
            } catch (IllegalStateException escaped) {
                result = -1;
            }
            for (; naps > 0; naps--) {
                Thread.sleep(1);
            }
        } catch (Throwable stop) {
            stoppedBy = stop;
        }
        holdsLock = Thread.holdsLock(Halted.class);
    }

    static long outer() {
        outerCalls++;
        return 100 + inner();
    }

    static synchronized long inner() {
        innerCalls++;
        watched++;
        Late.touch();
        if (escapes && innerCalls == 1) {
            throw FLAW;
        }
        try {
            throw FLAW;
        } catch (IllegalStateException caught) {
            innerEnds++;
        }
        return 7;
    }

    static final class Late {
        static {
            initialised++;
        }

        static void touch() {}
    }
}
