package stepping;

import conform.Agent;

/** Takes a known path: three laps of a loop with three small calls, then a native call. */
public final class Walk implements Runnable {
    static final Runnable TASK = new Walk();
    static int total;

    int stride = 1;

    static {
        // Compiled code would else fall back to the interpreter at this class.
        Thread.yield();
    }

    @Override
    public void run() {
        int sum = count();
        // A virtual thread leaves its carrier here.
        Thread.yield();
        Agent.checkpoint();
        total = sum;
    }

    int count() {
        int sum = 0;
        do {
            sum = add(sum, getStride());
            empty();
        } while (sum < 3);
        return sum;
    }

    int getStride() {
        return stride;
    }

    static int add(int first, int second) {
        return first + second;
    }

    static void empty() {}
}
