package allocation_events;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;

/** Each way to allocate an object, in a method of its own. */
public final class Makers implements Cloneable {
    private static final Makers ORIGINAL = new Makers();
    private static final long[] LONGS = new long[77];
    private static final MethodHandle CONSTRUCTOR = constructor();
    static volatile Object sink;

    long first;
    long second;

    Makers() {}

    private static MethodHandle constructor() {
        try {
            return MethodHandles.lookup().findConstructor(Makers.class, MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object byNew() {
        return new Makers();
    }

    static Object byNewArray() {
        return new long[33];
    }

    static Object byNewObjectArray() {
        return new Makers[5];
    }

    static Object byNewMultiArray() {
        return new Makers[2][3];
    }

    static Object byNewHugeArray() {
        return new long[1 << 19];
    }

    static Object byReflectedArray() {
        return Array.newInstance(Makers.class, 9);
    }

    static Object byClone() throws CloneNotSupportedException {
        return ORIGINAL.clone();
    }

    static Object byArrayClone() {
        return LONGS.clone();
    }

    static Object byHandle() throws Throwable {
        return (Makers) CONSTRUCTOR.invokeExact();
    }

    static void repeatByHandle(int count) throws Throwable {
        for (int round = 0; round < count; round++) {
            sink = byHandle();
        }
    }

    /** Allocates 16 MiB, after which a new sampling interval is in force. */
    static void settle() {
        for (int round = 0; round < 256; round++) {
            sink = new byte[64 << 10];
        }
    }

    static void cloneInThread(String name) throws InterruptedException {
        Thread thread = new Thread(name) {
            @Override
            public void run() {
                sink = LONGS.clone();
            }
        };
        thread.start();
        thread.join();
    }
}
