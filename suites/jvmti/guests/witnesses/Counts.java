package witnesses;

import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

/** What the beans count, and threads that give them something to count. */
public final class Counts implements Runnable {
    static final Object MONITOR = new Object();

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final ClassLoadingMXBean CLASSES = ManagementFactory.getClassLoadingMXBean();

    private static volatile long[] tally;

    private final String deed;

    private Counts(String deed) {
        this.deed = deed;
    }

    static int loadedClasses() {
        return CLASSES.getLoadedClassCount();
    }

    /** The live threads, their ids, the daemons, and all that were ever started. */
    static long[] threads() {
        return new long[] {
            THREADS.getThreadCount(),
            THREADS.getAllThreadIds().length,
            THREADS.getDaemonThreadCount(),
            THREADS.getTotalStartedThreadCount(),
        };
    }

    /** A thread that stays until it is interrupted. */
    static Thread start(boolean isDaemon) {
        Thread thread = new Thread(new Counts("stay"));
        thread.setDaemon(isDaemon);
        thread.start();
        return thread;
    }

    /** Gives the counts. A join that has to be woken would return after the JVM has cleaned up. */
    static long[] end(Thread thread) throws InterruptedException {
        thread.interrupt();
        while (thread.isAlive()) {
            Thread.yield();
        }
        thread.join();
        return threads();
    }

    /** How often a new thread was blocked, and how often it waited, in doing this once. */
    static long[] tally(String deed) throws InterruptedException {
        Thread thread = new Thread(new Counts(deed), "tallied");
        synchronized (MONITOR) {
            thread.start();
            while (deed.equals("enter") && !isAtTheMonitor(thread)) {
                Thread.yield();
            }
        }
        thread.join();
        return tally;
    }

    /** 8 lacks the method that 19 wants. */
    @SuppressWarnings("deprecation")
    private static ThreadInfo infoOf(Thread thread) {
        return THREADS.getThreadInfo(thread.getId());
    }

    private static boolean isAtTheMonitor(Thread thread) {
        ThreadInfo info = infoOf(thread);
        return info.getThreadState() == Thread.State.BLOCKED && info.getLockInfo() != null;
    }

    @Override
    public void run() {
        if (deed.equals("stay")) {
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
            return;
        }
        ThreadInfo before = infoOf(Thread.currentThread());
        try {
            act();
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
        ThreadInfo after = infoOf(Thread.currentThread());
        tally = new long[] {
            after.getBlockedCount() - before.getBlockedCount(), after.getWaitedCount() - before.getWaitedCount(),
        };
    }

    private void act() throws InterruptedException {
        if (deed.equals("sleep")) {
            Thread.sleep(1);
        } else if (deed.equals("park")) {
            LockSupport.parkNanos(1000);
        } else {
            synchronized (deed.equals("enter") ? MONITOR : this) {
                if (deed.equals("wait")) {
                    wait(1);
                }
            }
        }
    }
}
