package beans;

import com.sun.management.ThreadMXBean;
import conform.Report;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;

/** Allocates 8 MiB in several ways, and reports by how much the threads' counters rise. */
public final class AllocatedBytes extends Thread {
    private static final int BYTES = 8 << 20;
    private static final int ARRAY_HEADER = 16;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static volatile Object sink;

    private final Semaphore proceed = new Semaphore(0);
    private final Semaphore done = new Semaphore(0);

    public static void main(String[] arguments) throws Exception {
        THREADS.setThreadAllocatedMemoryEnabled(true);
        long self = idOf(Thread.currentThread());
        for (int size : new int[] {1 << 10, 1 << 17, BYTES}) {
            long before = THREADS.getThreadAllocatedBytes(self);
            allocate(size, BYTES / 2);
            System.gc();
            allocate(size, BYTES / 2);
            Report.fact("own", THREADS.getThreadAllocatedBytes(self) - before);
        }
        long before = THREADS.getThreadAllocatedBytes(self);
        allocate(1 << 10, 1 << 12);
        Report.fact("little", THREADS.getThreadAllocatedBytes(self) - before);
        watchAnotherThread(self);
    }

    private static void watchAnotherThread(long self) throws Exception {
        AllocatedBytes other = new AllocatedBytes();
        long[] ids = {idOf(other), self};
        long totalBefore = optional("getTotalThreadAllocatedBytes");
        other.start();
        other.awaitRest();
        long[] before = THREADS.getThreadAllocatedBytes(ids);
        other.proceed.release();
        other.done.acquire();
        other.awaitRest();
        long[] after = THREADS.getThreadAllocatedBytes(ids);
        Report.fact("other", after[0] - before[0]);
        Report.fact("other", THREADS.getThreadAllocatedBytes(ids[0]) - before[0]);
        Report.fact("bystander", after[1] - before[1]);
        long totalWhileAlive = optional("getTotalThreadAllocatedBytes");
        other.proceed.release();
        other.join();
        if (totalBefore != Long.MIN_VALUE) {
            Report.fact("total", totalWhileAlive - totalBefore);
            Report.fact("total", optional("getTotalThreadAllocatedBytes") - totalBefore);
        }
        long current = optional("getCurrentThreadAllocatedBytes");
        if (current != Long.MIN_VALUE) {
            Report.fact("bystander", THREADS.getThreadAllocatedBytes(self) - current);
        }
    }

    @Override
    public void run() {
        proceed.acquireUninterruptibly();
        allocate(1 << 10, BYTES);
        done.release();
        proceed.acquireUninterruptibly();
    }

    /** A counter is unsteady while its thread changes buffers. */
    private void awaitRest() {
        while (getState() != State.WAITING) {
            Thread.yield();
        }
    }

    private static void allocate(int size, int total) {
        int each = Math.min(size, total);
        for (int allocated = 0; allocated < total; allocated += each) {
            allocateOne(each);
        }
    }

    /** Without buffers, C2 of older releases gives up on a loop that allocates. */
    private static void allocateOne(int size) {
        sink = new byte[size - ARRAY_HEADER];
    }

    /** Calls a method that came with an update of each release, if it is there. */
    private static long optional(String name) throws ReflectiveOperationException {
        for (Method method : ThreadMXBean.class.getMethods()) {
            if (method.getName().equals(name)) {
                return (Long) method.invoke(THREADS);
            }
        }
        return Long.MIN_VALUE;
    }

    @SuppressWarnings("deprecation")
    static long idOf(Thread thread) {
        return thread.getId();
    }
}
