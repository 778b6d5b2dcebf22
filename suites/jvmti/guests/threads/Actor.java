package threads;

import conform.Agent;
import java.util.concurrent.locks.LockSupport;

/** Takes up a pose, such as waiting or sleeping, and keeps it until it is released. */
public final class Actor implements Runnable {
    private enum Pose {
        Spin, Block, Hold, Wait, TimedWait, BriefWaits, Sleep, Park, ParkNanos, ParkUntil,
        Checkpoint, CheckpointThenSpin, CheckpointThenPark, Checkpoints, Return
    }

    /** More than 32 bits, and less than overflows as nanoseconds. */
    static final long LONG_MILLIS = (1L << 33) + 1;

    private final Pose pose;
    private final Object lock;
    private volatile boolean posed;
    private volatile boolean released;
    private volatile boolean finished;
    private volatile boolean endedInterrupted;
    private volatile long rounds;
    private volatile Throwable caught;

    private Actor(Pose pose, Object lock) {
        this.pose = pose;
        this.lock = lock;
    }

    static Actor create(String pose, Object lock) {
        // Loading a class in the middle of a pose could block.
        LockSupport.unpark(null);
        return new Actor(Pose.valueOf(pose), lock);
    }

    static Object newLock() {
        return new Object();
    }

    static {
        // A thread that is suspended in a class event for this would hold up each other thread that needs it.
        new InterruptedException();
    }

    static Throwable newException() {
        return new IllegalStateException("sent by the agent");
    }

    static Thread platformThread(Runnable task) {
        return new Thread(task);
    }

    /** A call that code compiled for another guest cannot inline. */
    public static void perform(Runnable task) {
        if (task != null) {
            task.run();
        }
    }

    boolean isSettled(Thread thread) {
        boolean staysRunnable = pose == Pose.Spin || pose == Pose.Checkpoint
                || pose == Pose.CheckpointThenSpin || pose == Pose.Return;
        return posed && (staysRunnable || thread.getState() != Thread.State.RUNNABLE);
    }

    /** The pose ends the next time that the thread wakes. */
    void allowToEnd() {
        released = true;
    }

    @Override
    public void run() {
        try {
            act();
        } catch (InterruptedException interrupted) {
            caught = released ? null : interrupted;
        } catch (Throwable thrown) {
            caught = thrown;
        }
        endedInterrupted = Thread.interrupted();
        finished = true;
    }

    private void act() throws InterruptedException {
        switch (pose) {
            case Block:
                posed = true;
                synchronized (lock) {
                    rounds++;
                }
                break;
            case Hold:
            case Wait:
            case TimedWait:
            case BriefWaits:
                synchronized (lock) {
                    repeat();
                }
                break;
            default:
                repeat();
        }
    }

    private void repeat() throws InterruptedException {
        posed = true;
        while (step() && !released) {
            rounds++;
        }
    }

    /** Returns whether to go on. */
    private boolean step() throws InterruptedException {
        switch (pose) {
            case Spin:
                return true;
            case Wait:
                lock.wait();
                return true;
            case TimedWait:
                lock.wait(LONG_MILLIS);
                return true;
            case BriefWaits:
                lock.wait(1);
                return true;
            case Sleep:
                Thread.sleep(LONG_MILLIS);
                return true;
            case Hold:
            case Park:
                LockSupport.park();
                return !Thread.currentThread().isInterrupted();
            case ParkNanos:
                LockSupport.parkNanos(LONG_MILLIS * 1000);
                return !Thread.currentThread().isInterrupted();
            case ParkUntil:
                LockSupport.parkUntil(System.currentTimeMillis() + LONG_MILLIS / 1000);
                return !Thread.currentThread().isInterrupted();
            case CheckpointThenSpin:
                if (rounds == 0) {
                    Agent.checkpoint();
                }
                return true;
            case CheckpointThenPark:
                if (rounds == 0) {
                    Agent.checkpoint();
                }
                LockSupport.park();
                return !Thread.currentThread().isInterrupted();
            case Checkpoints:
                Agent.checkpoint();
                return true;
            case Checkpoint:
                Agent.checkpoint();
                return false;
            default:
                return false;
        }
    }
}
