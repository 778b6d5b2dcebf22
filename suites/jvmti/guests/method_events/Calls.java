package method_events;

import conform.Agent;

/** Makes calls of each kind. A method named after a type returns the field of its name. */
public final class Calls implements Runnable {
    static final Runnable TASK = new Calls();
    static final IllegalStateException FAILURE = new IllegalStateException();
    static boolean aBoolean = true;
    static byte aByte = -128;
    static char aChar = '\ufedc';
    static short aShort = -0x7654;
    static int anInt = -0x7654_3210;
    static long aLong = -0x7654_3210_fedc_ba98L;
    static float aFloat = -1.2345678e30f;
    static double aDouble = 1.2345678901234567e-300;

    @Override
    public void run() {
        aBoolean();
        aByte();
        aChar();
        aShort();
        anInt();
        aLong();
        aFloat();
        aDouble();
        // A virtual thread leaves its carrier here.
        Thread.yield();
        self();
        aNull();
        empty();
        new Calls();
        factorial(3);
        catcher();
        Agent.checkpoint();
    }

    static boolean aBoolean() {
        return aBoolean;
    }

    static byte aByte() {
        return aByte;
    }

    static char aChar() {
        return aChar;
    }

    static short aShort() {
        return aShort;
    }

    static int anInt() {
        return anInt;
    }

    static long aLong() {
        return aLong;
    }

    static float aFloat() {
        return aFloat;
    }

    static double aDouble() {
        return aDouble;
    }

    synchronized Object self() {
        return this;
    }

    static int[] aNull() {
        return null;
    }

    static void empty() {}

    static int factorial(int number) {
        return number == 1 ? 1 : number * factorial(number - 1);
    }

    static int catcher() {
        try {
            return passer();
        } catch (IllegalStateException expected) {
            return -1;
        }
    }

    static synchronized int passer() {
        return 1 + thrower();
    }

    static int thrower() {
        throw FAILURE;
    }

    static Object fresh() {
        return new int[] {1, 2, 3};
    }

    static Object keepFresh() {
        return fresh();
    }
}
