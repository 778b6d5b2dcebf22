package frames;

import conform.Agent;

/** Reaches a checkpoint through calls that are small enough to inline, each at another location. */
public final class Chain implements Runnable {
    static final Runnable TASK = new Chain();
    static int sink;

    @Override
    public void run() {
        outer();
    }

    void outer() {
        sink++;
        middle(sink);
    }

    synchronized void middle(int amount) {
        sink += amount * amount;
        inner();
    }

    static void inner() {
        sink = 0;
        Agent.checkpoint();
    }

    /** Recurses on a thread whose stack is large enough, whatever {@code -Xss} says. */
    static void recurseApart(final int calls) throws InterruptedException {
        Thread thread = new Thread(null, null, "deep", 4 << 20) {
            @Override
            public void run() {
                recurse(calls);
            }
        };
        thread.start();
        thread.join();
    }

    static void recurse(int calls) {
        if (calls > 1) {
            recurse(calls - 1);
        } else {
            Agent.checkpoint();
        }
    }
}
