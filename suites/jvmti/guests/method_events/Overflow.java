package method_events;

/** Recurses until the stack is full. */
public final class Overflow implements Runnable {
    static final Runnable TASK = new Overflow();

    static boolean isLocked;
    static int depth;
    static boolean holdsLock = Thread.holdsLock(StackOverflowError.class);

    static void choose(boolean locked) {
        isLocked = locked;
        depth = 0;
    }

    @Override
    public void run() {
        try {
            if (isLocked) {
                diveLocked();
            } else {
                dive();
            }
        } catch (StackOverflowError expected) {
            holdsLock = Thread.holdsLock(Overflow.class);
        }
    }

    static void dive() {
        if (++depth > 0) {
            dive();
        }
    }

    static synchronized void diveLocked() {
        if (++depth > 0) {
            diveLocked();
        }
    }
}
