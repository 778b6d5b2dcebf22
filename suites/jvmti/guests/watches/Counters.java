package watches;

/** Reads and writes an instance field, then a static one. */
public final class Counters {
    static final Counters INSTANCE = new Counters();
    static int shared;

    int own;

    private Counters() {}

    static void count() {
        INSTANCE.own++;
        shared++;
    }
}
