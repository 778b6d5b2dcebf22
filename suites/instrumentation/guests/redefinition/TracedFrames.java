import conform.Report;

/** Reports one frame in stack traces that are taken and read at several moments around redefinitions. */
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
        return ofThread ? Thread.getAllStackTraces().get(Thread.currentThread()) : new Throwable();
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
        Object[] unread = {Target.frame(null, false), Target.frame(null, false)};
        report("before", Target.frame(null, false));
        report("taken in an old frame", Target.frame("omega", false));
        report("read after the change", unread[0]);
        report("new frame", Target.frame(null, false));
        report("new frame of a thread", Target.frame(null, true));
        report("old frame of a thread", Target.frame("gamma", true));
        Target.frame("delta", false);
        System.gc();
        report("read after a collection", unread[1]);
    }
}
