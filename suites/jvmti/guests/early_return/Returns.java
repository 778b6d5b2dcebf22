package early_return;

/** Calls a method of each result type, and keeps the result in the field of the same name. */
public final class Returns implements Runnable {
    static final Runnable TASK = new Returns();
    static int bodies;
    static boolean aBoolean;
    static byte aByte;
    static char aChar;
    static short aShort;
    static int anInt;
    static long aLong;
    static float aFloat;
    static double aDouble;
    static Object anObject;
    static Object aNull;

    @Override
    public void run() {
        aBoolean = aBoolean();
        aByte = aByte();
        aChar = aChar();
        aShort = aShort();
        anInt = anInt();
        aLong = aLong();
        aFloat = aFloat();
        aDouble = aDouble();
        anObject = anObject();
        aNull = aNull();
        nothing();
    }

    static boolean aBoolean() {
        return bodies++ < 0;
    }

    static byte aByte() {
        return (byte) bodies++;
    }

    static char aChar() {
        return (char) bodies++;
    }

    static short aShort() {
        return (short) bodies++;
    }

    static int anInt() {
        return bodies++;
    }

    static long aLong() {
        return bodies++;
    }

    static float aFloat() {
        return bodies++;
    }

    static double aDouble() {
        return bodies++;
    }

    static Object anObject() {
        return bodies++;
    }

    static Object aNull() {
        return bodies++;
    }

    static void nothing() {
        bodies++;
    }
}
