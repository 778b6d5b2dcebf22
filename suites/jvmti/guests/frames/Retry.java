package frames;

/** Makes one call that takes locks, changes its arguments and has a finally block. */
public final class Retry implements Runnable {
    static final Runnable TASK = new Retry();
    static final Object LOCK = new Object();
    static long base = 1000;
    static int attempts;
    static int cleanups;
    static long result;
    // Resolving Thread here keeps run() from being compiled with a trap for it.
    static boolean holdsLock = Thread.holdsLock(LOCK);

    @Override
    public void run() {
        result = base + attempt(5, 1L << 40, LOCK);
        holdsLock = Thread.holdsLock(this) || Thread.holdsLock(LOCK);
    }

    synchronized long attempt(int small, long large, Object lock) {
        attempts++;
        small++;
        large *= 2;
        synchronized (lock) {
            try {
                return Long.sum(small, large);
            } finally {
                cleanups++;
            }
        }
    }
}
