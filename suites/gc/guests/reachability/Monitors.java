package reachability;

import java.util.Arrays;
import java.util.concurrent.Semaphore;

/** Holds monitors twice over, while one thread contends for the first and one waits on the second. */
final class Monitors extends Thread {
    private static final Semaphore HOLDING = new Semaphore(0);
    private static final Semaphore MAY_RELEASE = new Semaphore(0);

    private static Object[] locks;
    private static Monitors holder;
    private static Monitors contender;
    private static Monitors waiter;
    private static volatile boolean releasing;
    private static volatile int stillHeld;

    private boolean passedInTurn;

    private Monitors() {
        setDaemon(true);
    }

    static void hold(Object[] objects, int count) {
        locks = Arrays.copyOf(objects, count);
        waiter = new Monitors();
        holder = new Monitors();
        contender = new Monitors();
        waiter.startAndAwait(State.WAITING);
        holder.start();
        Collect.await(HOLDING, 1, "the monitors are held");
        contender.startAndAwait(State.BLOCKED);
    }

    /** Returns how many monitors the holder still had, and whether each other thread came after it. */
    static int[] release() throws InterruptedException {
        MAY_RELEASE.release();
        holder.join();
        contender.join();
        waiter.join();
        return new int[] {stillHeld, contender.passedInTurn ? 1 : 0, waiter.passedInTurn ? 1 : 0};
    }

    private void startAndAwait(State state) {
        start();
        while (getState() != state && isAlive()) {
            Thread.yield();
        }
    }

    @Override
    public void run() {
        if (this == holder) {
            lockFrom(0);
            return;
        }
        Object lock = locks[this == contender ? 0 : 1];
        synchronized (lock) {
            try {
                while (this == waiter && !releasing) {
                    lock.wait();
                }
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
            passedInTurn = releasing;
        }
    }

    private static void lockFrom(int index) {
        if (index < 2 * locks.length) {
            synchronized (locks[index / 2]) {
                lockFrom(index + 1);
            }
            return;
        }
        HOLDING.release();
        MAY_RELEASE.acquireUninterruptibly();
        for (Object lock : locks) {
            stillHeld += Thread.holdsLock(lock) ? 1 : 0;
        }
        releasing = true;
        locks[1].notify();
    }
}
