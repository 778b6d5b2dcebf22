import conform.Report;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Critical sections that do what elision must not disturb. Takes the kind of monitor and a scenario. */
public final class Sections {
    private static final int ROUNDS = 12;
    private static final AtomicLong ENTERED = new AtomicLong();
    private static final IllegalStateException THROWN = new IllegalStateException();

    private static long counted;
    private static long twin;
    private static long torn;
    private static int slot;
    private static Object kept;

    /** Two fields are equal whenever the lock is free. */
    static void elidedUpdate(Object lock) {
        if (lock != null) {
            synchronized (lock) {
                if (counted != twin) {
                    torn++;
                }
                counted++;
                twin++;
            }
        }
    }

    /** The same section, with a real lock. */
    static void interpretedUpdate(Object lock) {
        synchronized (lock) {
            counted++;
            Thread.yield();
            twin++;
        }
    }

    static boolean elidedRecursion(Object lock, int depth, boolean ask) {
        if (lock == null) {
            return false;
        }
        synchronized (lock) {
            counted++;
            boolean inner = depth == 1 || elidedRecursion(lock, depth - 1, ask);
            return inner && (!ask || Thread.holdsLock(lock));
        }
    }

    /** Waits until the slot holds {@code expected}, and passes the next number on. */
    static void elidedHandOver(Object lock, int expected) throws InterruptedException {
        if (lock != null) {
            synchronized (lock) {
                while (slot != expected) {
                    lock.wait();
                }
                slot++;
                counted++;
                lock.notifyAll();
            }
        }
    }

    static void elidedThrow(Object lock, int[] maybeNull) {
        if (lock != null) {
            synchronized (lock) {
                counted++;
                maybeNull[0]++;
                throw THROWN;
            }
        }
    }

    static void elidedCollect(Object lock, Object fresh) {
        if (lock != null) {
            synchronized (lock) {
                counted++;
                kept = fresh;
                System.gc();
            }
        }
    }

    private interface Round {
        void take(int thread, int round) throws InterruptedException;
    }

    private static void inThreads(int count, Round each) throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(count);
        Thread[] threads = new Thread[count];
        for (int index = 0; index < count; index++) {
            int thread = index;
            threads[index] = new Thread(() -> {
                // Spinning, not parking, has them all running when the first one locks.
                for (ready.countDown(); ready.getCount() > 0; ) {
                    Thread.yield();
                }
                try {
                    for (int round = 0; round < ROUNDS; round++) {
                        ENTERED.incrementAndGet();
                        each.take(thread, round);
                    }
                } catch (InterruptedException unexpected) {
                    throw new IllegalStateException(unexpected);
                }
            });
            threads[index].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void exclusion(Object monitor, int interpreted) throws InterruptedException {
        Tsx.compile(Sections.class, "elidedUpdate", (Object) null);
        ENTERED.incrementAndGet();
        elidedUpdate(monitor);
        inThreads(3 + interpreted, (thread, round) -> {
            if (thread < interpreted) {
                interpretedUpdate(monitor);
            } else {
                elidedUpdate(monitor);
            }
        });
        Report.fact("torn", torn + Math.abs(counted - twin));
    }

    private static void recursion(Object monitor) {
        for (int depth : new int[] {3, 3, 12}) {
            for (boolean ask : new boolean[] {false, true}) {
                Tsx.compile(Sections.class, "elidedRecursion", null, 0, ask);
                ENTERED.addAndGet(depth);
                Report.fact("held inside", elidedRecursion(monitor, depth, ask));
            }
        }
    }

    private static void handOver(Object monitor) throws InterruptedException {
        Tsx.compile(Sections.class, "elidedHandOver", null, 0);
        inThreads(2, (thread, round) -> elidedHandOver(monitor, 2 * round + thread));
        Report.fact("handed over", slot);
    }

    private static void exceptions(Object monitor) {
        for (int[] array : new int[][] {{0}, null, {0}, null}) {
            Tsx.compile(Sections.class, "elidedThrow", null, null);
            ENTERED.incrementAndGet();
            try {
                elidedThrow(monitor, array);
            } catch (RuntimeException caught) {
                Report.fact("caught", caught.getClass().getSimpleName());
            }
        }
    }

    private static void collections(Object monitor) {
        for (int round = 0; round < 3; round++) {
            WeakReference<Object> before = new WeakReference<>(kept == null ? new Object() : kept);
            Tsx.compile(Sections.class, "elidedCollect", null, null);
            ENTERED.incrementAndGet();
            elidedCollect(monitor, new int[] {round});
            Report.fact("kept", ((int[]) kept)[0]);
            Report.fact("collected", before.get() == null);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Object monitor = Monitors.of(arguments[0]);
        switch (arguments[1]) {
            case "Exclusion":
                exclusion(monitor, Integer.parseInt(arguments[2]));
                break;
            case "Recursion":
                recursion(monitor);
                break;
            case "HandOver":
                handOver(monitor);
                break;
            case "Exceptions":
                exceptions(monitor);
                break;
            case "Collections":
                collections(monitor);
                break;
            default:
                throw new IllegalArgumentException(arguments[1]);
        }
        Report.fact("held after", Thread.holdsLock(monitor));
        // Another thread can take the lock, or the case hangs.
        Thread other = new Thread() {
            @Override
            public void run() {
                interpretedUpdate(monitor);
            }
        };
        ENTERED.incrementAndGet();
        other.start();
        other.join();
        Report.fact("entered", ENTERED.get());
        Report.fact("counted", counted);
    }
}
