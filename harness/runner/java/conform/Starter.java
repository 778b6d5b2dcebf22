package conform;

/** Calls a guest's {@code main}. The harness makes a copy per guest, with both classes renamed. */
final class Starter implements Runnable {
    static {
        Main.starter = new Starter();
    }

    @Override
    public void run() {
        StartedGuest.main(Main.arguments());
    }
}

final class StartedGuest {
    private StartedGuest() {}

    static void main(String[] arguments) {}
}
