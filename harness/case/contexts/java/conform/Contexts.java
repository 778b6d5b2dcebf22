package conform;

/** Allocation contexts, for a case that has started {@code AllocationContextStats}. */
public final class Contexts {
    static {
        // Linking a native method allocates, which must not happen inside a context.
        leave();
        charge(Contexts.class);
    }

    private Contexts() {}

    /** Charges what this thread allocates from now on to a context, whose number is positive. */
    public static native void enter(int context);

    /** Ends the charging of this thread's allocations. */
    public static native void leave();

    /** Charges an object to this thread's context, unless it is charged already. JDK 8 needs this. */
    public static native void charge(Object object);
}
