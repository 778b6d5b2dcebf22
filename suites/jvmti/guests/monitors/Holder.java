package monitors;

import threads.Actor;

/** Runs a task inside frames that hold monitors in known ways. */
final class Holder implements Runnable {
    static final Object OUTER = new Object();
    static final Object FIRST = new Object();
    static final Object SECOND = new int[0];
    static final Object RELEASED = new Object();
    /** How often the scripts that enter {@link #OUTER} repeatedly do so. */
    static final int ENTRIES = 6;

    private static final int NESTED = 0;
    private static final int REENTERED = 1;
    private static final int REENTERED_AND_WAITED = 2;
    private static final int UNESCAPED = 3;

    private final int script;
    private final Runnable task;

    /** A lock that the compiler can prove to be private to one thread. */
    static final class Token {
        int number;

        Token(int number) {
            this.number = number;
        }
    }

    private Holder(int script, Runnable task) {
        this.script = script;
        this.task = task;
    }

    static Runnable nested(Runnable task) {
        return new Holder(NESTED, task);
    }

    static Runnable reentered(Runnable task) {
        return new Holder(REENTERED, task);
    }

    static Runnable reenteredAndWaited(Runnable task) {
        return new Holder(REENTERED_AND_WAITED, task);
    }

    static Runnable unescaped(Runnable task) {
        return new Holder(UNESCAPED, task);
    }

    @Override
    public void run() {
        if (script == NESTED) {
            lockOuter(task);
        } else if (script == UNESCAPED) {
            lockTokens(task);
        } else {
            lockTwice(ENTRIES / 2, script == REENTERED_AND_WAITED, task);
        }
    }

    private static void lockOuter(Runnable task) {
        synchronized (OUTER) {
            synchronized (RELEASED) {
                Actor.perform(null);
            }
            lockNothing(task);
        }
    }

    private static void lockNothing(Runnable task) {
        lockClass(task);
    }

    private static synchronized void lockClass(Runnable task) {
        lockPair(task);
    }

    private static void lockPair(Runnable task) {
        synchronized (FIRST) {
            synchronized (SECOND) {
                Actor.perform(task);
            }
        }
    }

    private static void lockTwice(int frames, boolean waits, Runnable task) {
        synchronized (OUTER) {
            synchronized (OUTER) {
                if (frames > 1) {
                    lockTwice(frames - 1, waits, task);
                    return;
                }
                if (waits) {
                    Uncompiled.waitBriefly(OUTER);
                }
                Actor.perform(task);
            }
        }
    }

    /** The first token need not exist at all; the second exists but needs no lock. */
    private static int lockTokens(Runnable task) {
        Token replaced = new Token(1);
        synchronized (replaced) {
            lockArgument(task);
        }
        return replaced.number;
    }

    private static void lockArgument(Runnable task) {
        Token passed = new Token(2);
        synchronized (passed) {
            Uncompiled.read(passed);
            Actor.perform(task);
        }
    }
}
