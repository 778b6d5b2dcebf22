/** Asks for as many collections as its argument says. */
public final class Collections {
    public static void main(String[] arguments) {
        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
            System.gc();
        }
    }
}
