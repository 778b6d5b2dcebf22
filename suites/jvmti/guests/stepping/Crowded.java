package stepping;

/** Has a method that executes each of its instructions once, and can cause every kind of event. */
public final class Crowded {
    static final IllegalStateException FAILURE = new IllegalStateException();
    static int visits;

    private Crowded() {}

    static int visit() {
        try {
            visits++;
            throw FAILURE;
        } catch (IllegalStateException expected) {
            return 7;
        }
    }
}
