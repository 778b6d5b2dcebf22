package frames;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Threads that stay parked, waiting and blocked for good, each at another depth. */
public final class Postures {
    private static final Object PARKING = new Object();
    private static final Object WAITING = new Object();
    private static final Object TAKEN = new Object();
    private static volatile int arrivals;

    private Postures() {}

    /** The parked thread, the waiting one, and the blocked one, which is also interrupted. */
    static Thread[] start(ThreadFactory factory) {
        Thread holder = new Thread(new Holder());
        holder.start();
        Worker.awaitParking(holder, TAKEN);
        Thread.State[] states = {Thread.State.WAITING, Thread.State.WAITING, Thread.State.BLOCKED};
        Thread[] threads = new Thread[states.length];
        for (int index = 0; index < threads.length; index++) {
            threads[index] = factory.newThread(new Descent(index));
            threads[index].start();
            while (arrivals <= index || !hasSettled(threads[index], states[index])) {
                LockSupport.parkNanos(100_000);
            }
        }
        return threads;
    }

    /** A virtual thread may show its new state before it has left its carrier. */
    private static boolean hasSettled(Thread thread, Thread.State state) {
        return thread.getState() == state && thread.getStackTrace().length > 0 && thread.getState() == state;
    }

    static void descend(int posture, int levels) throws InterruptedException {
        if (levels > 0) {
            descend(posture, levels - 1);
        } else if (posture == 0) {
            park();
        } else if (posture == 1) {
            await();
        } else {
            block();
        }
    }

    static void park() {
        arrivals = 1;
        while (true) {
            LockSupport.park(PARKING);
        }
    }

    static void await() throws InterruptedException {
        synchronized (WAITING) {
            arrivals = 2;
            while (true) {
                WAITING.wait();
            }
        }
    }

    static void block() {
        Thread.currentThread().interrupt();
        arrivals = 3;
        synchronized (TAKEN) {
            throw new AssertionError("the lock was free");
        }
    }

    private static final class Holder implements Runnable {
        @Override
        public void run() {
            synchronized (TAKEN) {
                while (true) {
                    LockSupport.park(TAKEN);
                }
            }
        }
    }

    private static final class Descent implements Runnable {
        private final int posture;

        Descent(int posture) {
            this.posture = posture;
        }

        @Override
        public void run() {
            try {
                descend(posture, posture);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }
}
