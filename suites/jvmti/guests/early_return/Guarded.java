package early_return;

/** Makes one call that takes locks and has a finally block. */
public final class Guarded implements Runnable {
    static final Runnable TASK = new Guarded();
    static final Object LOCK = new Object();
    static int cleanups;
    static CharSequence result;
    static boolean holdsLock;

    @Override
    public void run() {
        result = guarded();
        holdsLock = Thread.holdsLock(this) || Thread.holdsLock(LOCK);
    }

    synchronized CharSequence guarded() {
        synchronized (LOCK) {
            try {
                return String.valueOf(cleanups);
            } finally {
                cleanups++;
            }
        }
    }
}
