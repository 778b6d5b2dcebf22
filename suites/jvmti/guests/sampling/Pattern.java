package sampling;

/** Allocates two sorts of array by turns, in a fresh thread. */
public final class Pattern implements Runnable {
    static volatile Object shorts;
    static volatile Object floats;

    private final int rounds;

    private Pattern(int rounds) {
        this.rounds = rounds;
    }

    static Thread complete(int rounds, boolean virtual) throws InterruptedException, ReflectiveOperationException {
        Runnable pattern = new Pattern(rounds);
        Thread thread;
        if (virtual) {
            thread = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, pattern);
        } else {
            thread = new Thread(pattern);
            thread.start();
        }
        thread.join();
        return thread;
    }

    /** With headers of 16 bytes a round takes 1024 bytes, which divides the usual intervals. */
    @Override
    public void run() {
        for (int round = 0; round < rounds; round++) {
            shorts = new short[120];
            floats = new float[188];
        }
    }
}
