package threads;

import conform.Agent;

/** Threads with known attributes, and what Java code sees of them. */
final class Threads {
    private Threads() {}

    static ThreadGroup newGroup() {
        return new ThreadGroup("chosen");
    }

    static ClassLoader newLoader() {
        return new ClassLoader() {};
    }

    static Thread inGroup(ThreadGroup group, Runnable task) {
        return new Thread(group, task);
    }

    static Thread[] visible() {
        return Thread.getAllStackTraces().keySet().toArray(new Thread[0]);
    }

    /** A thread that reaches a checkpoint and then dies of an exception. */
    static Thread failing() {
        Failing thread = new Failing();
        thread.setUncaughtExceptionHandler(thread);
        return thread;
    }

    private static final class Failing extends Thread implements Thread.UncaughtExceptionHandler {
        @Override
        public void run() {
            Agent.checkpoint();
            throw new IllegalStateException("on purpose");
        }

        @Override
        public void uncaughtException(Thread thread, Throwable expected) {}
    }
}
