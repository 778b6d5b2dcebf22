package frames;

import conform.Agent;

/** Spins until it is stopped, in a loop that makes no call and is small enough to inline. */
public final class Spinner implements Runnable {
    static final Runnable TASK = new Spinner();
    static long seed = 0x1234_5678_9abc_def0L;
    static long result;
    static volatile int entries;
    static volatile long laps;
    static volatile boolean stopped;
    static boolean reachesCheckpoint;

    @Override
    public void run() {
        result = 1 + spin(seed);
        if (reachesCheckpoint) {
            Agent.checkpoint();
        }
    }

    static long spin(long value) {
        entries++;
        while (!stopped) {
            laps++;
        }
        return value;
    }

    static void stop() {
        stopped = true;
    }

    /** Has the task skip its loop and reach a checkpoint. */
    static void stopAtCheckpoint() {
        stopped = true;
        reachesCheckpoint = true;
    }

    /** A thread that spins for good in its only frame. */
    static Thread spinAlone() {
        Thread thread = new Thread() {
            @Override
            public void run() {
                while (true) {
                    laps++;
                }
            }
        };
        thread.start();
        while (laps == 0) {
            Thread.yield();
        }
        return thread;
    }
}
