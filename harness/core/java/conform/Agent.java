package conform;

/** Calls into the suite's JVMTI agent. */
public final class Agent {
    private Agent() {}

    /** Runs what the case registered with {@code vm.at_checkpoints}, on this thread. */
    public static native void checkpoint();

    static native boolean check(Class<?> guest);
}
