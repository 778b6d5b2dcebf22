package locals;

import conform.Agent;
import java.io.Serializable;
import java.util.ArrayList;

/** Has variables of class, interface and array types, and objects to try in each. */
public final class Assignments implements Runnable {
    static final Runnable TASK = new Assignments();
    static final Object[] SAMPLES = {
        new Object(), "text", 1, new ArrayList<String>(), new int[0], new long[0], new String[0],
        new Object[0], new int[0][],
    };

    /** The types of the variables of {@link #hold}, by slot. */
    static Class<?>[] types() {
        return new Class<?>[] {
            Object.class, String.class, Number.class, Iterable.class, Serializable.class, int[].class,
            Object[].class, CharSequence[].class,
        };
    }

    @Override
    public void run() {
        hold(null, null, null, null, null, null, null, null);
    }

    static Object[] hold(Object object, String exact, Number superclass, Iterable<?> superinterface,
            Serializable marker, int[] primitives, Object[] objects, CharSequence[] texts) {
        Agent.checkpoint();
        return new Object[] {object, exact, superclass, superinterface, marker, primitives, objects, texts};
    }
}
