package events;

import java.util.concurrent.Semaphore;

/** Waits on one object, briefly, on the threads that a case chooses. */
public final class Waiter {
    static final Object LOCK = new Object();
    static final Thread MAIN = Thread.currentThread();
    static final Helper HELPER = new Helper();

    static {
        HELPER.start();
    }

    private Waiter() {}

    static void pause() {
        synchronized (LOCK) {
            try {
                LOCK.wait(1);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }

    /** Pauses on this thread, then on the helper, then on a new thread called "new". */
    static void pauseEverywhere() throws InterruptedException {
        pause();
        HELPER.asked.release();
        HELPER.done.acquire();
        Thread fresh = new Once();
        fresh.start();
        fresh.join();
    }

    static Thread unstartedThread() {
        return new Thread();
    }

    static Thread endedThread() throws InterruptedException {
        Thread thread = new Thread();
        thread.start();
        thread.join();
        return thread;
    }

    private static final class Once extends Thread {
        Once() {
            super("new");
        }

        @Override
        public void run() {
            pause();
        }
    }

    static final class Helper extends Thread {
        final Semaphore asked = new Semaphore(0);
        final Semaphore done = new Semaphore(0);

        Helper() {
            super("helper");
        }

        @Override
        public void run() {
            while (true) {
                asked.acquireUninterruptibly();
                pause();
                done.release();
            }
        }
    }
}
