/** Makes monitors in a known state. */
final class Monitors {
    private Monitors() {}

    /** A monitor of the kind "Stack" or "Inflated". */
    static Object of(String kind) {
        Object monitor = new Object();
        if (kind.equals("Inflated")) {
            inflate(monitor);
        }
        return monitor;
    }

    /** A thread waits on the monitor for ever, so that it cannot be deflated either. */
    static void inflate(Object monitor) {
        boolean[] waiting = {false};
        Thread waiter = new Thread() {
            @Override
            public void run() {
                synchronized (monitor) {
                    waiting[0] = true;
                    while (waiting[0]) {
                        waitOn(monitor);
                    }
                }
            }
        };
        waiter.setDaemon(true);
        waiter.start();
        while (true) {
            // The waiter has let go only once this thread gets the monitor and sees the flag.
            synchronized (monitor) {
                if (waiting[0]) {
                    return;
                }
            }
            Thread.yield();
        }
    }

    static void waitOn(Object monitor) {
        try {
            monitor.wait();
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }
}
