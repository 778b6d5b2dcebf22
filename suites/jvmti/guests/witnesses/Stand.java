package witnesses;

import conform.Subjects;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.management.ObjectName;

/** A thread that rests inside two monitors, and what each API says of it, as a thread dump would. */
public final class Stand implements Runnable {
    static final First FIRST = new First();
    static final Second SECOND = new Second();

    static volatile boolean isResting;
    static volatile boolean mayGoOn;
    static volatile String byThrowable;
    static volatile String byStackWalker;

    static Thread start(boolean isVirtual) {
        Thread thread = isVirtual ? Subjects.virtual(new Stand()) : new Thread(new Stand());
        thread.setName("witnessed");
        thread.start();
        return thread;
    }

    static void finish(Thread thread) throws InterruptedException {
        mayGoOn = true;
        LockSupport.unpark(thread);
        thread.join();
    }

    @Override
    public void run() {
        Calls.outer(true);
    }

    /** Kept out of the class whose frames are compared. */
    static void rest(boolean isMeant) {
        if (isMeant) {
            isResting = true;
            while (!mayGoOn) {
                LockSupport.park();
            }
            byThrowable = lines(new Throwable().getStackTrace(), new MonitorInfo[0]);
            byStackWalker = walk();
        }
    }

    private static String walk() {
        StringBuilder lines = new StringBuilder();
        Consumer<Object> add = new Consumer<Object>() {
            @Override
            public void accept(Object frame) {
                lines.append(frame).append('\n');
            }
        };
        try {
            Class<?> walker = Class.forName("java.lang.StackWalker");
            walker.getMethod("forEach", Consumer.class).invoke(walker.getMethod("getInstance").invoke(null), add);
        } catch (ReflectiveOperationException thrown) {
            return thrown.toString();
        }
        return lines.toString();
    }

    static String byThread(Thread thread) {
        return lines(thread.getStackTrace(), new MonitorInfo[0]);
    }

    /** Deprecated from 19 on, for a method that 8 lacks. */
    @SuppressWarnings("deprecation")
    static String byBean(Thread thread) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.getId()}, true, false)[0];
        return lines(info.getStackTrace(), info.getLockedMonitors());
    }

    static String byThreadPrint() throws Exception {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
    }

    static String byDumpThreads() throws Exception {
        Path file = Paths.get("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=HotSpotDiagnostic"), "dumpThreads",
                new Object[] {file.toString(), "TEXT_PLAIN"},
                new String[] {String.class.getName(), String.class.getName()});
        return new String(Files.readAllBytes(file), "UTF-8");
    }

    private static String lines(StackTraceElement[] frames, MonitorInfo[] monitors) {
        StringBuilder lines = new StringBuilder();
        for (int depth = 0; depth < frames.length; depth++) {
            lines.append(frames[depth]).append('\n');
            for (MonitorInfo monitor : monitors) {
                if (monitor.getLockedStackDepth() == depth) {
                    lines.append("- locked ").append(monitor.getClassName()).append('\n');
                }
            }
        }
        return lines.toString();
    }

    static final class Calls {
        static int outer(boolean isMeant) {
            synchronized (FIRST) {
                return middle(isMeant) + "<old>".length();
            }
        }

        static int middle(boolean isMeant) {
            return inner(isMeant) + 1;
        }

        static int inner(boolean isMeant) {
            synchronized (SECOND) {
                rest(isMeant);
            }
            return "<old>".length();
        }
    }

    static final class First {}

    static final class Second {}
}
