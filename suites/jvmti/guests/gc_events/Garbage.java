package gc_events;

import conform.ClassFiles;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;

/** Makes garbage, and counts collections. */
public final class Garbage {
    static volatile Object sink;

    private Garbage() {}

    static Object[] make(int count) {
        Object[] objects = new Object[count];
        for (int index = 0; index < count; index++) {
            objects[index] = index % 2 == 0 ? new Object() : new int[index % 7];
        }
        return objects;
    }

    static Object weaklyHeld() {
        return new WeakReference<>(new Object());
    }

    /** A class that only its own loader refers to. */
    static Class<?> unloadable() throws IOException {
        return new OneClassLoader().define();
    }

    /** Allocates 80 MiB of garbage. */
    static void churn() {
        for (int round = 0; round < 80 << 10; round++) {
            sink = new byte[1000];
        }
    }

    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += bean.getCollectionCount();
        }
        return count;
    }

    static final class Unloadable {}

    private static final class OneClassLoader extends ClassLoader {
        Class<?> define() throws IOException {
            byte[] bytes = ClassFiles.read(Garbage.class, "gc_events.Garbage$Unloadable");
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}
