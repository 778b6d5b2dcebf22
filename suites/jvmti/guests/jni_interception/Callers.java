package jni_interception;

import conform.Agent;
import java.util.concurrent.Semaphore;

/** Reaches a checkpoint on a thread that has been there from the start, or on a new one. */
public final class Callers {
    private static final Semaphore GO = new Semaphore(0);
    private static final Thread OLD = start(GO);

    int number = 41;

    private Callers() {}

    static Object instance() {
        return new Callers();
    }

    static void onOldThread() throws InterruptedException {
        GO.release();
        OLD.join();
    }

    static void onNewThread() throws InterruptedException {
        start(new Semaphore(1)).join();
    }

    private static Thread start(Semaphore permission) {
        Thread thread = new Caller(permission);
        thread.start();
        return thread;
    }

    private static final class Caller extends Thread {
        private final Semaphore permission;

        Caller(Semaphore permission) {
            this.permission = permission;
        }

        @Override
        public void run() {
            permission.acquireUninterruptibly();
            Agent.checkpoint();
        }
    }
}
