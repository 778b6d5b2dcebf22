package allocation_events;

import conform.Agent;
import conform.ClassFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs into the JVM's own limits. Each method returns whether it got an OutOfMemoryError. */
public final class Exhauster {
    static volatile Object sink;

    private Exhauster() {}

    static boolean bytes(int length) {
        try {
            sink = new byte[length];
            return false;
        } catch (OutOfMemoryError expected) {
            Agent.checkpoint();
            return true;
        }
    }

    static boolean references(int length) {
        try {
            sink = new Object[length];
            return false;
        } catch (OutOfMemoryError expected) {
            Agent.checkpoint();
            return true;
        }
    }

    static boolean thread(long stackSize) {
        try {
            new Thread(null, null, "with a stack of its own size", stackSize).start();
            return false;
        } catch (OutOfMemoryError expected) {
            Agent.checkpoint();
            return true;
        }
    }

    /** Defines up to this many classes, each in a loader of its own. */
    static boolean classes(int count) throws IOException {
        byte[] bytes = ClassFiles.read(Exhauster.class, Exhauster.class.getName());
        List<Class<?>> classes = new ArrayList<>();
        try {
            while (classes.size() < count) {
                classes.add(new OneClassLoader().define(bytes));
            }
            return false;
        } catch (OutOfMemoryError expected) {
            classes.clear();
            System.gc();
            Agent.checkpoint();
            return true;
        }
    }

    private static final class OneClassLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}
