// requires: jdk >= 19
package races;

import conform.Report;
import conform.Subjects;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks about carriers so many times, in the way that stops no thread, while they work off a queue. */
public final class Glances {
    private static final int BACKLOG = 50_000;
    /** A slow JVM gets through fewer rounds, and is not taken for one that hangs. */
    private static final long LONGEST_NANOS = 8_000_000_000L;
    private static final AtomicInteger QUEUED = new AtomicInteger();

    private Glances() {}

    public static void main(String[] arguments) throws InterruptedException {
        Thread first = Subjects.virtual(Thread::yield);
        first.start();
        first.join();
        long[] carriers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains("-worker-"))
                .mapToLong(Thread::threadId)
                .toArray();
        Thread feeder = new Thread(Glances::feed);
        feeder.setDaemon(true);
        feeder.start();
        long[] ids = new long[carriers.length == 0 ? 0 : 64];
        for (int index = 0; index < ids.length; index++) {
            ids[index] = carriers[index % carriers.length];
        }
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        int overlaps = 0;
        int strangers = 0;
        long end = System.nanoTime() + LONGEST_NANOS;
        for (int round = Integer.parseInt(arguments[0]); round > 0 && System.nanoTime() - end < 0; round--) {
            int before = QUEUED.get();
            ThreadInfo[] infos = bean.getThreadInfo(ids);
            overlaps += QUEUED.get() == before ? 0 : 1;
            for (int index = 0; index < ids.length; index++) {
                strangers += infos[index] != null && infos[index].getThreadId() != ids[index] ? 1 : 0;
            }
        }
        Report.fact("overlaps", ids.length == 0 ? 0 : overlaps);
        Report.fact("answers about another thread", strangers);
    }

    private static void feed() {
        ThreadFactory threads = Subjects.virtualThreads();
        while (true) {
            if (QUEUED.get() < BACKLOG) {
                QUEUED.incrementAndGet();
                threads.newThread(QUEUED::decrementAndGet).start();
            } else {
                Thread.yield();
            }
        }
    }
}
