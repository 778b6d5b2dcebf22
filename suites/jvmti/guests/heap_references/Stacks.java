package heap_references;

import conform.Agent;
import conform.Subjects;
import java.util.concurrent.Semaphore;

/** A thread that holds objects in two frames, passes a checkpoint, and then waits. */
public final class Stacks implements Runnable {
    static Object inOuter = new Object();
    static Object inInner = new int[3];
    static Object inNative = new Object();
    static Object global = new Object();
    static Object weak = new Object();
    static Thread unstarted = new Thread();
    static volatile Object sink;

    private static final Semaphore GATE = new Semaphore(0);

    private Stacks() {}

    static void warmUp() {
        for (int round = 0; round < 2000; round++) {
            GATE.release();
            outer();
        }
    }

    /** Returns once the thread waits. */
    static Thread start(boolean virtual) {
        Thread thread = virtual ? Subjects.virtual(new Stacks()) : Subjects.thread(new Stacks());
        thread.start();
        while (!GATE.hasQueuedThreads() || thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        return thread;
    }

    static void checkpoint() {
        Agent.checkpoint();
    }

    @Override
    public void run() {
        outer();
    }

    static void outer() {
        Object inSlot0 = inOuter;
        inner(0);
        sink = inSlot0;
    }

    static void inner(long inSlots0And1) {
        Object inSlot2 = inInner;
        Agent.checkpoint();
        GATE.acquireUninterruptibly();
        sink = inSlot2;
    }
}
