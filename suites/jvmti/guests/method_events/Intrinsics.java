package method_events;

/** Calls library methods that compilers know by name. */
public final class Intrinsics {
    static int number = 49;
    static double sink;

    private Intrinsics() {}

    static void useBitCount() {
        sink = Integer.bitCount(number);
    }

    static void useFloatBits() {
        sink = Float.floatToRawIntBits(number);
    }

    static void useSquareRoot() {
        sink = Math.sqrt(number);
    }
}
