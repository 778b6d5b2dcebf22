import conform.Report;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

/**
 * Takes one compiled lock as its arguments say: the kind of monitor, then steps such as
 * "Plain:10", each an action and how often to take it.
 */
public final class Locker {
    private static final int PLAIN = 0;
    private static final int EXPLICIT = 1;
    private static final int CONFLICT = 2;
    private static final int OVERFLOW = 3;
    private static final int NESTED = 4;
    private static final int TEST = 5;
    private static final int TRAP = 6;
    private static final int ASK = 7;

    private static final int LINE = 64;
    /** 128 KiB is more than any first-level cache. */
    private static final byte[] LARGE = new byte[128 << 10];
    /** More than any CPU's deepest nesting. */
    private static final Object[] INNER = new Object[10];

    private static String kind;
    private static Object monitor;
    private static long entered;
    private static long counted;
    private static long transactional;
    private static long disowned;
    private static boolean elidedLast;
    /** How often a section reads the contended field while it waits for a write. */
    private static int linger;

    static volatile long contended;

    /** Stays uninitialised, so that compiled code which reaches it is given up. */
    private static final class Untouched {
        static int value = 1;
    }

    /**
     * Writes to the contended field. Its loop must fit in the turn that software TSX gives a rival,
     * so it uses nothing private to the outer class: on JDK 8, that would be a call.
     */
    private static final class Scribbler extends Thread {
        volatile boolean scribbling;

        @Override
        public void run() {
            Tsx.keepToCore(1);
            scribbling = true;
            while (scribbling) {
                contended++;
            }
        }
    }

    static void elided(Object lock, int action, int depth) {
        if (lock == null) {
            if (action == TRAP) {
                LARGE[0] = (byte) Untouched.value;
            }
            return;
        }
        synchronized (lock) {
            if (action == NESTED && depth < INNER.length) {
                elided(INNER[depth], action, depth + 1);
                return;
            }
            counted++;
            if (action == EXPLICIT) {
                Tsx.xabort();
            } else if (action == CONFLICT) {
                long first = contended;
                for (int read = 0; read < linger; read++) {
                    if (contended != first) {
                        break;
                    }
                }
                elidedLast = Tsx.xtest();
            } else if (action == OVERFLOW) {
                for (int index = 0; index < LARGE.length; index += LINE) {
                    LARGE[index]++;
                }
            } else if (action == TEST && Tsx.xtest()) {
                transactional++;
            } else if (action == ASK && !Thread.holdsLock(lock)) {
                disowned++;
            }
        }
    }

    private static int compile() {
        return Tsx.compile(Locker.class, "elided", null, PLAIN, 0);
    }

    private static void lock(int action, int times) {
        for (int time = 0; time < times; time++) {
            // Only short steps look for recompilations, which is slow.
            if (time < 100) {
                compile();
            }
            entered++;
            elided(monitor, action, 0);
        }
    }

    /**
     * Goes on until the threads have met that many times in a row: the transaction aborted, and the
     * other thread wrote meanwhile. A switch of threads looks the same, but not time after time.
     */
    private static void lockWhileAnotherWrites(int times) throws InterruptedException {
        // This links the call to xtest.
        lock(CONFLICT, 1);
        Scribbler scribbler = new Scribbler();
        scribbler.start();
        Tsx.keepToCore(0);
        while (!scribbler.scribbling) {
            Thread.yield();
        }
        for (int met = 0; met < times; ) {
            long before = contended;
            entered++;
            elided(monitor, CONFLICT, 0);
            met = !elidedLast && contended != before ? met + 1 : 0;
            if (met == 0) {
                // On a busy machine, the two may be taking their turns out of step.
                Thread.sleep(1);
            }
        }
        scribbler.scribbling = false;
        scribbler.join();
    }

    /** Another thread holds a fresh monitor until this one has given up eliding and blocks. */
    private static void lockWhileAnotherHolds() throws InterruptedException {
        monitor = Monitors.of(kind);
        Thread contender = Thread.currentThread();
        CountDownLatch held = new CountDownLatch(1);
        Thread holder = new Thread() {
            @Override
            public void run() {
                synchronized (monitor) {
                    held.countDown();
                    while (!isBlockedInElided(contender)) {
                        Thread.yield();
                    }
                }
            }
        };
        holder.start();
        held.await();
        lock(PLAIN, 1);
        holder.join();
    }

    private static boolean isBlockedInElided(Thread thread) {
        return thread.getState() == Thread.State.BLOCKED
                && thread.getStackTrace()[0].getMethodName().equals("elided");
    }

    private static void abortUntilRecompiled() throws InterruptedException {
        for (int before = compile(); compile() == before; Thread.sleep(10)) {
            lock(EXPLICIT, 1);
        }
        Report.fact("recompiled at", ManagementFactory.getRuntimeMXBean().getUptime());
    }

    private static void take(String step, int times) throws InterruptedException {
        switch (step) {
            case "Plain":
                lock(PLAIN, times);
                break;
            case "Explicit":
                lock(EXPLICIT, times);
                break;
            case "Linger":
                linger = times;
                break;
            case "Conflict":
                lockWhileAnotherWrites(times);
                break;
            case "Overflow":
                lock(OVERFLOW, times);
                break;
            case "Nested":
                for (int depth = 0; depth < INNER.length; depth++) {
                    INNER[depth] = Monitors.of(kind);
                }
                lock(NESTED, times);
                break;
            case "Test":
                transactional = 0;
                lock(TEST, times);
                Report.fact("transactional", transactional);
                break;
            case "Ask":
                lock(ASK, times);
                Report.fact("disowned", disowned);
                break;
            case "Busy":
                for (int time = 0; time < times; time++) {
                    lockWhileAnotherHolds();
                }
                break;
            case "Inflate":
                Monitors.inflate(monitor);
                break;
            case "Trap":
                compile();
                elided(null, TRAP, 0);
                break;
            case "AbortUntilRecompiled":
                abortUntilRecompiled();
                break;
            default:
                throw new IllegalArgumentException(step);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        kind = arguments[0];
        monitor = Monitors.of(kind);
        // Linking a native method inside a transaction would abort it.
        Tsx.xabort();
        Tsx.xtest();
        Thread.holdsLock(monitor);
        for (int index = 1; index < arguments.length; index++) {
            String[] step = (arguments[index] + ":1").split(":");
            take(step[0], Integer.parseInt(step[1]));
        }
        Report.fact("compilations", compile());
        Report.fact("entered", entered);
        Report.fact("counted", counted);
    }
}
