import conform.Report;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Critical sections that do what elision must not disturb. Takes the kind of monitor, the number of
 * elided sections that is wanted, and a scenario.
 */
public final class Sections {
    private static final int ROUNDS = 12;
    /** For each elided section that is wanted, so many in a row may fail to be one. */
    private static final int PATIENCE = 50;
    private static final AtomicLong ENTERED = new AtomicLong();
    /** The sections that were entered only through the interpreter. */
    private static final AtomicLong INTERPRETED = new AtomicLong();
    private static final IllegalStateException THROWN = new IllegalStateException();

    /** How many elided sections a thread is to see, where sections can be elided. */
    private static int wanted;
    private static long counted;
    private static long twin;
    private static long torn;
    private static int slot;
    private static Object kept;

    /** Two fields are equal whenever the lock is free. Returns whether the lock was elided. */
    static boolean elidedUpdate(Object lock) {
        if (lock == null) {
            return false;
        }
        synchronized (lock) {
            if (counted != twin) {
                torn++;
            }
            counted++;
            boolean elided = Tsx.xtest();
            twin++;
            return elided;
        }
    }

    /** The same section, with a real lock. */
    static void interpretedUpdate(Object lock) {
        ENTERED.incrementAndGet();
        INTERPRETED.incrementAndGet();
        synchronized (lock) {
            counted++;
            Thread.yield();
            twin++;
        }
    }

    /** Returns whether each level holds the lock if it is to ask, else whether it was elided. */
    static boolean elidedRecursion(Object lock, int depth, boolean ask) {
        if (lock == null) {
            return false;
        }
        synchronized (lock) {
            counted++;
            boolean inner = depth == 1 ? ask || Tsx.xtest() : elidedRecursion(lock, depth - 1, ask);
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

    /** Repeats a section until enough of them were elided, or until none has been for long. */
    private static void elide(int locks, BooleanSupplier section) {
        int elided = 0;
        for (int failures = 0; elided < wanted && failures < PATIENCE * wanted; failures++) {
            ENTERED.addAndGet(locks);
            if (section.getAsBoolean()) {
                elided++;
                failures = 0;
            }
        }
        Report.fact("elided", elided);
    }

    private interface Work {
        void run(int thread) throws InterruptedException;
    }

    private static void inThreads(int count, Work work) throws InterruptedException {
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
                    work.run(thread);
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
        inThreads(3 + interpreted, thread -> {
            if (thread < interpreted) {
                for (int round = 0; round < ROUNDS; round++) {
                    interpretedUpdate(monitor);
                }
            } else {
                elide(1, () -> elidedUpdate(monitor));
            }
        });
        Report.fact("torn", torn + Math.abs(counted - twin));
    }

    private static void recursion(Object monitor) {
        Tsx.compile(Sections.class, "elidedRecursion", null, 0, false);
        elide(3, () -> elidedRecursion(monitor, 3, false));
        for (int depth : new int[] {3, 3, 12}) {
            Tsx.compile(Sections.class, "elidedRecursion", null, 0, false);
            ENTERED.addAndGet(2 * depth);
            elidedRecursion(monitor, depth, false);
            Report.fact("held inside", elidedRecursion(monitor, depth, true));
        }
    }

    private static void handOver(Object monitor) throws InterruptedException {
        Tsx.compile(Sections.class, "elidedHandOver", null, 0);
        inThreads(2, thread -> {
            for (int round = 0; round < ROUNDS; round++) {
                ENTERED.incrementAndGet();
                elidedHandOver(monitor, 2 * round + thread);
            }
        });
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
        wanted = Integer.parseInt(arguments[1]);
        // Linking a native method inside a transaction would abort it.
        Tsx.xtest();
        switch (arguments[2]) {
            case "Exclusion":
                exclusion(monitor, Integer.parseInt(arguments[3]));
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
                throw new IllegalArgumentException(arguments[2]);
        }
        Report.fact("held after", Thread.holdsLock(monitor));
        // Another thread can take the lock, or the case hangs.
        Thread other = new Thread() {
            @Override
            public void run() {
                interpretedUpdate(monitor);
            }
        };
        other.start();
        other.join();
        Report.fact("compiled", ENTERED.get() - INTERPRETED.get());
        Report.fact("entered", ENTERED.get());
        Report.fact("counted", counted);
    }
}
