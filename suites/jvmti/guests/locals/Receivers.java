package locals;

/** Reaches a checkpoint through an instance method, a static one and a native one. */
public final class Receivers implements Runnable {
    static final Runnable TASK = new Receivers();
    static final Receivers OTHER = new Receivers();

    @Override
    public void run() {
        statically(OTHER);
    }

    static void statically(Receivers other) {
        other.natively();
    }

    /** Calls {@code Agent.checkpoint()}. */
    private native void natively();
}
