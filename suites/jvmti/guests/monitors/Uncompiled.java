package monitors;

/** What {@link Holder} calls without inlining it. */
final class Uncompiled {
    private Uncompiled() {}

    static int read(Holder.Token token) {
        return token.number;
    }

    static void waitBriefly(Object lock) {
        try {
            lock.wait(1);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }
}
