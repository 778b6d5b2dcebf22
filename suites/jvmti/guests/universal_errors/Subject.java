package universal_errors;

import conform.Agent;
import conform.ClassFiles;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** Provides a valid argument of each kind. */
public final class Subject {
    static final Thread CURRENT = Thread.currentThread();
    static final Thread UNSTARTED = new Thread();
    static final ThreadGroup GROUP = CURRENT.getThreadGroup();
    static final ClassLoader LOADER = Subject.class.getClassLoader();
    static final Throwable THROWABLE = new Error("sent by a call that should have been refused");
    static final Throwable PENDING = new Error("thrown before the call");

    int field;

    private Subject() {}

    static void enter() {
        new Subject().hold(1, 2L, 3f, 4d, LOADER);
    }

    /** Has a local of each type, in the slots 1, 2, 4, 5 and 7. */
    String hold(int anInt, long aLong, float aFloat, double aDouble, Object anObject) {
        Agent.checkpoint();
        return anInt + aLong + aFloat + aDouble > 0 && anObject != null ? "set" : "cleared";
    }

    static Thread idleThread() {
        Thread thread = new Idle();
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static byte[] spareBytes() throws IOException {
        return ClassFiles.read(Subject.class, "universal_errors.Subject$Spare");
    }

    static Class<?> unloadableClass() throws IOException {
        return new Loader().define(spareBytes());
    }

    static Object loadLate() {
        return new Late();
    }

    static final class Spare {
        static void run() {}
    }

    static final class Late {}

    private static final class Idle extends Thread {
        @Override
        public void run() {
            while (true) {
                LockSupport.park();
                Thread.interrupted();
            }
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}
