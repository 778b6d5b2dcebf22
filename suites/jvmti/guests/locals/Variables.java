package locals;

import conform.Agent;
import frames.Worker;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Holds the value of each field in a variable across a checkpoint, and then stores it back. */
public final class Variables implements Runnable {
    static final Runnable TASK = new Variables();
    static boolean aBoolean = true;
    static byte aByte = -128;
    static char aChar = '\ufedc';
    static short aShort = -0x7654;
    static int anInt = -0x7654_3210;
    static long aLong = -0x7654_3210_fedc_ba98L;
    static float aFloat = -1.2345678e30f;
    static double aDouble = 1.2345678901234567e-300;
    static String aText = "text";
    static String aNull;
    static long sum;
    static boolean parks;

    static {
        // Compiled code would else fall back to the interpreter at this class.
        LockSupport.unpark(null);
    }

    @Override
    public void run() {
        hold(aBoolean, aByte, aChar, aShort, anInt, aLong, aFloat, aDouble, aText);
    }

    void hold(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {
        String absent = aNull;
        sum = small(i + 1, -j);
        while (parks) {
            LockSupport.park(this);
        }
        aBoolean = z;
        aByte = b;
        aChar = c;
        aShort = s;
        anInt = i;
        aLong = j;
        aFloat = f;
        aDouble = d;
        aText = text;
        aNull = absent;
    }

    static long small(int first, long second) {
        Agent.checkpoint();
        long later = first + second;
        return later;
    }

    /** A thread that is parked for good in {@link #hold}. */
    static Thread parkInside(ThreadFactory factory) {
        parks = true;
        Thread thread = factory.newThread(TASK);
        thread.start();
        Worker.awaitParking(thread, TASK);
        return thread;
    }
}
