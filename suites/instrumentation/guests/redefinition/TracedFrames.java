import conform.Report;
import java.util.concurrent.FutureTask;

/** Reports one frame of stack traces: a "New" one, or an old one in a "Throwable" or a "Thread". */
public final class TracedFrames {
    static final class Target {
        /** All traces are taken below one line. */
        static Object frame(String version, boolean ofThread) throws Exception {
            return capture(version, ofThread);
        }
    }

    static Object capture(String version, boolean ofThread) throws Exception {
        if (version != null) {
            ClassVersions.install(version.equals("gamma") ? "Retransform" : "Redefine", version, Target.class);
        }
        return ofThread ? seenFromOutside(Thread.currentThread()) : new Throwable();
    }

    /** A thread that asks for its own trace gets a throwable's, and Zero's dump of all has one frame of each. */
    private static StackTraceElement[] seenFromOutside(Thread thread) throws Exception {
        FutureTask<StackTraceElement[]> trace = new FutureTask<>(thread::getStackTrace);
        new Thread(trace).start();
        return trace.get();
    }

    private static void report(String key, Object trace) {
        StackTraceElement[] frames =
                trace instanceof Throwable ? ((Throwable) trace).getStackTrace() : (StackTraceElement[]) trace;
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().equals(Target.class.getName())) {
                Report.fact(key, frame.getMethodName() + " " + frame.getFileName() + " " + frame.getLineNumber());
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        report("before", Target.frame(null, false));
        if (arguments[0].equals("New")) {
            Target.frame("omega", false);
            report("in a throwable", Target.frame(null, false));
            report("in a thread", Target.frame(null, true));
            return;
        }
        boolean ofThread = arguments[0].equals("Thread");
        Object[] unread = {Target.frame(null, ofThread), Target.frame(null, ofThread)};
        report("taken in the first version", Target.frame("omega", ofThread));
        report("read after the change", unread[0]);
        report("taken in the second version", Target.frame("gamma", ofThread));
        Target.frame("delta", false);
        System.gc();
        report("read after a collection", unread[1]);
    }
}
