package frames;

import conform.Subjects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Runs a task on a thread of its own, once it is released. */
public final class Worker implements Runnable {
    private final Runnable task;
    private Thread thread;
    private volatile boolean released;

    private Worker(Runnable task) {
        this.task = task;
    }

    static ThreadFactory factory(final boolean virtual) {
        return new ThreadFactory() {
            @Override
            public Thread newThread(Runnable task) {
                return virtual ? Subjects.virtual(task) : new Thread(task);
            }
        };
    }

    static Worker create(ThreadFactory factory, Runnable task) {
        Worker worker = new Worker(task);
        worker.thread = factory.newThread(worker);
        return worker;
    }

    void startParked() {
        thread.start();
        awaitParking(thread, this);
    }

    /** Waits until the thread is parked on this blocker, and not on one of the class library. */
    public static void awaitParking(Thread thread, Object blocker) {
        while (LockSupport.getBlocker(thread) != blocker || thread.getState() != Thread.State.WAITING) {
            LockSupport.parkNanos(100_000);
        }
    }

    /** A thread that has not been started and one that has ended. */
    static Thread[] lifeless() throws InterruptedException {
        Thread ended = Subjects.thread(new Thread());
        ended.start();
        ended.join();
        return new Thread[] {Subjects.thread(new Thread()), ended};
    }

    @Override
    public void run() {
        awaitRelease();
        task.run();
    }

    private void awaitRelease() {
        while (!released) {
            LockSupport.park(this);
        }
    }

    void release() {
        released = true;
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        } else {
            LockSupport.unpark(thread);
        }
    }

    void finish() throws InterruptedException {
        release();
        thread.join();
    }
}
