package exceptions;

/** Throws to a handler in the same method, and through a finally block to one far away. */
public final class Throws implements Runnable {
    static final Runnable TASK = new Throws();
    static final IllegalArgumentException NEAR = new IllegalArgumentException();
    static final RuntimeException FAR = new IllegalStateException();
    static int handled;

    @Override
    public void run() {
        near();
        far();
    }

    static void near() {
        try {
            throw NEAR;
        } catch (IllegalArgumentException expected) {
            handled++;
        }
    }

    static void far() {
        try {
            cleaner();
        } catch (IllegalArgumentException unfitting) {
            handled--;
        } catch (RuntimeException expected) {
            handled++;
        }
    }

    static void cleaner() {
        try {
            passer();
        } finally {
            handled++;
        }
    }

    static void passer() {
        try {
            thrower();
        } catch (IllegalArgumentException unfitting) {
            handled--;
        }
    }

    static void thrower() {
        handled++;
        throw FAR;
    }
}
