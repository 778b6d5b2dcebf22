package conform;

/** Calls into the suite's JVMTI agent. */
public final class Agent {
    private Agent() {}

    /** Runs what the case registered with {@code vm.at_checkpoints}, on this thread. */
    public static native void checkpoint();

    static native boolean check(Class<?> guest);

    /** In a shared JVM, does for a case what loading the agent with these options would. */
    static native boolean join(String options);

    static native boolean leave();

    static native boolean beginActivities();

    static native void letRoundsIn();

    static native void endActivities();

    /** Runs the task below a native frame, which pins a virtual thread. */
    static native void runBelow(Runnable task);

    /** Does what {@code System.exit(0)} does, but for its logging. It returns if it cannot. */
    static native void shutDown();
}
