package conform;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;

/** Makes the threads that a case works on, so that a twin or a condition can make them virtual. */
public final class Subjects {
    private static final Queue<Reference<Thread>> VIRTUAL = new ConcurrentLinkedQueue<>();

    private static volatile ThreadFactory virtualThreads;

    private Subjects() {}

    /** An unstarted thread of the kind that {@code vm.subjects()} gives. */
    public static Thread thread(Runnable task) {
        return Under.has("virtual-subjects") ? virtual(task) : new Thread(task);
    }

    /** An unstarted virtual thread. */
    public static Thread virtual(Runnable task) {
        Thread thread = virtualThreads().newThread(Under.has("pinned-subjects") ? new Pinned(task) : task);
        VIRTUAL.add(new WeakReference<>(thread));
        return thread;
    }

    /** Reflection, since this is compiled for 8, and for the previews in 19 and 20. */
    public static ThreadFactory virtualThreads() {
        if (virtualThreads == null) {
            try {
                Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
                Class<?> api = Class.forName("java.lang.Thread$Builder");
                virtualThreads = (ThreadFactory) api.getMethod("factory").invoke(builder);
            } catch (ReflectiveOperationException absent) {
                throw new IllegalStateException("this JVM has no virtual threads", absent);
            }
        }
        return virtualThreads;
    }

    /** One that has been collected counts as started. */
    static int started() {
        int count = 0;
        for (Reference<Thread> reference : VIRTUAL) {
            Thread thread = reference.get();
            count += thread == null || thread.getState() != Thread.State.NEW ? 1 : 0;
        }
        return count;
    }

    static boolean anyVirtualIsAlive() {
        for (Reference<Thread> reference : VIRTUAL) {
            Thread thread = reference.get();
            if (thread != null && thread.isAlive()) {
                return true;
            }
        }
        return false;
    }

    private static final class Pinned implements Runnable {
        private final Runnable task;

        Pinned(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            Agent.runBelow(task);
        }
    }
}
