package locals;

import conform.Agent;

/** Holds an object and an array across a checkpoint, neither of which escapes. */
public final class Confined implements Runnable {
    static final Runnable TASK = new Confined();
    static int seed = 7;
    static long result;

    static {
        // Compiled code would else fall back to the interpreter at these classes.
        Object[] initialised = {new Point(0)};
    }

    @Override
    public void run() {
        Point point = new Point(seed);
        Object[] pair = {point, null};
        point.pause();
        result = point.x + point.y + (pair[1] == null ? 0 : 1);
    }

    static final class Point {
        int x;
        long y;

        Point(int seed) {
            x = seed;
            y = (long) seed << 40;
        }

        void pause() {
            Agent.checkpoint();
        }

        void move(int distance) {
            x += distance;
        }
    }
}
