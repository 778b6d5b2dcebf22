package sampling;

import java.util.concurrent.atomic.AtomicLong;

/** Allocates byte arrays in fresh threads, where a new sampling interval holds from the start. */
public final class Allocator extends Thread {
    private static volatile byte[] sink;

    private final long count;
    private final int length;
    private final AtomicLong done = new AtomicLong();
    private volatile boolean paused = true;
    private volatile boolean stopped;

    private Allocator(long count, int length) {
        this.count = count;
        this.length = length;
    }

    /** A live thread that waits to allocate {@code count} arrays of {@code length} bytes. */
    static Allocator ready(long count, int length) {
        Allocator allocator = new Allocator(count, length);
        allocator.start();
        return allocator;
    }

    static byte[] sample(int length) {
        return new byte[length];
    }

    @Override
    public void run() {
        while (paused) {
            Thread.yield();
        }
        for (long index = 1; index <= count && !stopped; index++) {
            sink = sample(length);
            done.lazySet(index);
        }
    }

    void go() {
        paused = false;
    }

    void complete() throws InterruptedException {
        go();
        join();
    }

    /** Lets the thread allocate this many more arrays, and ends it. */
    void stopAfter(long more) throws InterruptedException {
        long target = done.get() + more;
        while (done.get() < target) {
            Thread.yield();
        }
        stopped = true;
        join();
    }
}
