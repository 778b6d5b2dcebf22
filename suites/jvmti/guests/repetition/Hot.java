package repetition;

/** Compiled methods, none of which depends on {@link Unrelated}. */
public final class Hot {
    private Hot() {}

    static int first(int value) {
        return value * 3 + 1;
    }

    static int second(int value) {
        return value * 5 + 2;
    }

    static int third(int value) {
        return value * 7 + 3;
    }

    /** Gives the sum of their results for 1. */
    static int warm() {
        for (int count = 0; count < 2000; count++) {
            first(second(third(count)));
        }
        return first(1) + second(1) + third(1);
    }

    static final class Unrelated {
        static int value;

        static void idle() {}
    }
}
