package heap_references;

import conform.Agent;
import java.util.concurrent.Semaphore;

/** Two threads, each with a box that never leaves its frame, so that C2 need not allocate it. */
public final class Boxes extends Thread {
    private static final Semaphore GATE = new Semaphore(0);

    static Thread otherThread;

    private final int value;

    private Boxes(int value) {
        this.value = value;
    }

    static void warmUp() {
        for (int round = 0; round < 2000; round++) {
            hold(0, true);
        }
    }

    /** Reaches a checkpoint while this thread holds {@code own} and another holds {@code other}. */
    static void holdBoth(int own, int other) throws InterruptedException {
        otherThread = new Boxes(other);
        otherThread.start();
        while (!GATE.hasQueuedThreads() || otherThread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        hold(own, true);
        GATE.release();
        otherThread.join();
    }

    @Override
    public void run() {
        hold(value, false);
    }

    static int hold(int content, boolean atCheckpoint) {
        Box box = new Box();
        box.content = content;
        pause(atCheckpoint);
        return box.content;
    }

    private static void pause(boolean atCheckpoint) {
        if (atCheckpoint) {
            Agent.checkpoint();
        } else {
            GATE.acquireUninterruptibly();
        }
    }

    static final class Box {
        int content;
    }
}
