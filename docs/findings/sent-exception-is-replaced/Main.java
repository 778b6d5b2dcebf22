public class Main {
    static final Error SENT = new Error("sent");

    static synchronized void locked() {}

    public static void main(String[] arguments) {
        try {
            locked();
            Thread.sleep(1000);
        } catch (Throwable thrown) {
            System.out.println("caught " + thrown);
            System.exit(thrown == SENT ? 0 : 1);
        }
        System.exit(1);
    }
}
