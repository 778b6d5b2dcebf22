// requires: jdk >= 21
package contexts;

import conform.Contexts;

/** Two virtual threads that take turns on one carrier, each in a context of its own. */
public final class VirtualTenants {
    private static volatile int turn;
    private static volatile byte[] sink;

    private VirtualTenants() {}

    /** The thread in context N allocates N arrays in each of its turns. */
    static void alternate(int turns, int length) throws InterruptedException {
        Thread first = Thread.startVirtualThread(new Turns(1, turns, length));
        Thread second = Thread.startVirtualThread(new Turns(2, turns, length));
        first.join();
        second.join();
    }

    private static final class Turns implements Runnable {
        private final int context;
        private final int turns;
        private final int length;

        Turns(int context, int turns, int length) {
            this.context = context;
            this.turns = turns;
            this.length = length;
        }

        @Override
        public void run() {
            Contexts.enter(context);
            for (int taken = 0; taken < turns; taken++) {
                while (turn % 2 != context - 1) {
                    Thread.yield();
                }
                for (int i = 0; i < context; i++) {
                    sink = new byte[length];
                }
                turn++;
            }
            Contexts.leave();
        }
    }
}
