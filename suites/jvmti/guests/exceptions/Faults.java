package exceptions;

/** Each method fails without a throw statement, and returns what it caught. */
public final class Faults {
    static int[] absent;
    static Object[] empty = {};
    static Object text = "text";
    static int zero;
    static int number;
    static Object object;

    private Faults() {}

    static Throwable nullPointer() {
        try {
            number = absent.length;
            return null;
        } catch (NullPointerException expected) {
            return expected;
        }
    }

    static Throwable division() {
        try {
            number = 1 / zero;
            return null;
        } catch (ArithmeticException expected) {
            return expected;
        }
    }

    static Throwable bounds() {
        try {
            object = empty[zero];
            return null;
        } catch (ArrayIndexOutOfBoundsException expected) {
            return expected;
        }
    }

    static Throwable cast() {
        try {
            absent = (int[]) text;
            return null;
        } catch (ClassCastException expected) {
            return expected;
        }
    }

    static Throwable copy() {
        try {
            System.arraycopy(empty, 0, empty, 0, zero + 1);
            return null;
        } catch (IndexOutOfBoundsException expected) {
            return expected;
        }
    }
}
