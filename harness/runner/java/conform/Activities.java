package conform;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.locks.LockSupport;

/** The rounds of those conditions that run Java code beside a case. */
final class Activities {
    private static final long BRIEF_NANOS = 100_000;

    private static volatile Object garbage;
    private static Boolean isConcurrent;

    private Activities() {}

    /** Trains an AOT cache: loads the classes that a file names. */
    public static void main(String[] arguments) throws IOException {
        for (String name : Files.readAllLines(Paths.get(arguments[0]))) {
            try {
                Class.forName(name.replace('/', '.'), false, Activities.class.getClassLoader());
            } catch (ClassNotFoundException | LinkageError brokenOnPurpose) {
                System.err.println(brokenOnPurpose);
            }
        }
    }

    /** In the system's group, where a case does not look for its own threads. */
    static Thread newThread(String condition) {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return new Thread(group, "under " + condition);
    }

    /** As much as the young generation of {@code young-gc} holds. */
    static void allocate() {
        for (int count = 0; count < 512; count++) {
            garbage = new byte[16 << 10];
        }
        garbage = null;
    }

    static void collectConcurrently() {
        if (isConcurrent == null) {
            isConcurrent = false;
            for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
                isConcurrent |= bean.getName().matches("(G1|ZGC|Shenandoah|Concurrent).*");
            }
        }
        if (isConcurrent) {
            System.gc();
        }
    }

    static int loadAndUnload(boolean collect) throws IOException, ReflectiveOperationException {
        byte[] bytes = ClassFiles.read(Activities.class, "conform.Activities$Passing");
        int count = 0;
        for (; count < 4; count++) {
            ((Runnable) new Loader().define(bytes).getConstructor().newInstance()).run();
        }
        if (collect) {
            System.gc();
        }
        return count;
    }

    static int runVirtualThreads() throws InterruptedException {
        Object lock = new Object();
        return runAll(4, new Runnable() {
            @Override
            public void run() {
                Thread.yield();
                LockSupport.parkNanos(BRIEF_NANOS);
                synchronized (lock) {
                    Thread.yield();
                }
            }
        });
    }

    static int parkPinned() throws InterruptedException {
        return runAll(1, new Runnable() {
            @Override
            public synchronized void run() {
                // The JDK prints this thread's stack to System.out: HotSpot once, and OpenJ9 each time.
                Report.bystander = Thread.currentThread();
                LockSupport.parkNanos(BRIEF_NANOS);
            }
        });
    }

    private static int runAll(int count, Runnable task) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int index = 0; index < count; index++) {
            threads[index] = Subjects.virtualThreads().newThread(task);
            threads[index].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return count;
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static final class Passing implements Runnable {
        private static int runs;

        @Override
        public void run() {
            runs++;
        }
    }
}
