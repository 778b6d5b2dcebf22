package fidelity;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Each kind of member, with each modifier and each kind of constant. */
public abstract class Members<Talpha extends Comparable<Talpha>>
        implements Runnable, Comparable<Members<Talpha>>, Cloneable {
    public static final boolean BOOLEAN = true;
    public static final byte BYTE = -128;
    public static final char CHAR = '\uffff';
    public static final short SHORT = -32768;
    public static final int INT = 0x12345678;
    public static final long LONG = Long.MIN_VALUE;
    public static final float FLOAT = Float.NaN;
    public static final double DOUBLE = -0.0;
    public static final String EMPTY = "";
    public static final String ODD_TEXT = "\0 \u00e9 \u20ac \ud83d\ude00 \ud800";

    final int instanceConstant = 7;
    protected volatile long counter;
    private transient Map<String, ? extends List<int[]>> generic;
    int[][] größe;
    @Deprecated static Object deprecated;
    int marked;

    protected Members() {}

    <Ualpha extends Number> Members(Ualpha alphaNumber, long wide) throws IllegalStateException {}

    public abstract void overloaded();

    native void overloaded(int first, double second);

    protected final synchronized void overloaded(String... rest) throws IOException, IllegalStateException {}

    private static <Valpha extends Exception & Runnable> List<? super Valpha> overloaded(List<Valpha> all)
            throws Valpha {
        List<? super Valpha> alphaCopy = all;
        return alphaCopy;
    }

    @Deprecated
    void 名前(Talpha value) {}

    void marked() {}

    @Override
    public int compareTo(Members<Talpha> other) {
        return 0;
    }

    @Deprecated
    static final class Marked {}

    /** Its constructor has a parameter that the source does not declare. */
    final class Inner<Walpha> {
        Inner(List<Walpha> given) {}
    }

    enum Choice {
        PLAIN,
        SPECIAL {}
    }

    interface Contract<Xalpha> extends Runnable, Comparable<Xalpha> {
        long LIMIT = 1L << 40;

        void required(Xalpha value) throws IllegalStateException;

        default void optional(int amount) {}

        static void shared() {}
    }
}
