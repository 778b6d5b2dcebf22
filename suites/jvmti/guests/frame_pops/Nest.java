package frame_pops;

import conform.Agent;

/** Descends to a checkpoint three times. The second time it comes back by an exception. */
public final class Nest implements Runnable {
    static final Runnable TASK = new Nest();
    static final IllegalStateException FAILURE = new IllegalStateException();

    @Override
    public void run() {
        outer(false);
        outer(true);
        outer(false);
    }

    static int outer(boolean fails) {
        try {
            return recurse(2, fails);
        } catch (IllegalStateException expected) {
            return -1;
        }
    }

    static int recurse(int levels, boolean fails) {
        return levels == 0 ? inner(fails) : recurse(levels - 1, fails) + 1;
    }

    static int inner(boolean fails) {
        Agent.checkpoint();
        if (fails) {
            throw FAILURE;
        }
        return 0;
    }
}
