package compiled_code;

/** Methods that are compiled once, since they give a compiler nothing to speculate on. */
public final class Compiled {
    public static int leaf(int value) {
        return value * 31 + 7;
    }

    static long calling(int value) {
        Thread.yield();
        long start = System.nanoTime();
        Thread.yield();
        return start + value;
    }

    static int last(int value) {
        return -value;
    }

    static int uncalled(int value) {
        return value + 1;
    }
}
