package frames;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Makes one call, in the way that it is told, with an operand waiting below the arguments. */
public final class Recalled implements Runnable {
    static final Runnable TASK = new Recalled();
    static final long LARGE = 1L << 40;
    static final Callee CALLEE = new Callee();
    static final Heir HEIR = new Heir();
    static final Face FACE = CALLEE;
    static final Face REFERENCE = Callee::fixed;
    static final MethodHandle FIXED;
    static final MethodHandle VIRTUAL;
    static final MethodHandle BY_INTERFACE;

    static String way;
    static String result;
    static int calls;

    static {
        MethodType type = MethodType.methodType(String.class, int.class, long.class, String.class);
        try {
            FIXED = MethodHandles.lookup().findStatic(Callee.class, "fixed", type);
            VIRTUAL = MethodHandles.lookup().findVirtual(Callee.class, "virtual", type);
            BY_INTERFACE = MethodHandles.lookup().findVirtual(Face.class, "virtual", type);
        } catch (ReflectiveOperationException absent) {
            throw new AssertionError(absent);
        }
    }

    static void choose(String chosen) {
        way = chosen;
        calls = 0;
    }

    @Override
    public void run() {
        try {
            result = "got ".concat(call());
        } catch (Throwable thrown) {
            result = thrown.toString();
        }
    }

    static String call() throws Throwable {
        switch (way) {
            case "statically":
                return join(-7, Callee.fixed(5, LARGE, "text"));
            case "virtually":
                return join(-7, CALLEE.virtual(5, LARGE, "text"));
            case "by an interface":
                return join(-7, FACE.virtual(5, LARGE, "text"));
            case "by default":
                return join(-7, FACE.byDefault(5, LARGE, "text"));
            case "by super":
                return join(-7, HEIR.virtual(5, LARGE, "text"));
            case "by a constructor":
                return join(-7, new Made(5, LARGE, "text").word);
            case "by a reference":
                return join(-7, REFERENCE.virtual(5, LARGE, "text"));
            case "by a static handle":
                return join(-7, (String) FIXED.invokeExact(5, LARGE, "text"));
            case "by a virtual handle":
                return join(-7, (String) VIRTUAL.invokeExact(CALLEE, 5, LARGE, "text"));
            case "by an interface's handle":
                return join(-7, (String) BY_INTERFACE.invokeExact(FACE, 5, LARGE, "text"));
            default:
                throw new IllegalArgumentException(way);
        }
    }

    static String join(long waiting, String word) {
        return Long.toString(waiting).concat(" ").concat(word);
    }

    static String describe(String version, int small, long large, String text) {
        return String.join(" ", version, Integer.toString(small), Long.toString(large), text);
    }

    interface Face {
        String virtual(int small, long large, String text);

        default String byDefault(int small, long large, String text) {
            calls++;
            return describe("<old>", small, large, text);
        }
    }

    static class Callee implements Face {
        static String fixed(int small, long large, String text) {
            calls++;
            return describe("<old>", small, large, text);
        }

        @Override
        public String virtual(int small, long large, String text) {
            calls++;
            return describe("<old>", small, large, text);
        }
    }

    static final class Heir extends Callee {
        @Override
        public String virtual(int small, long large, String text) {
            return super.virtual(small, large, text);
        }
    }

    static final class Made {
        final String word;

        Made(int small, long large, String text) {
            calls++;
            word = describe("<old>", small, large, text);
        }
    }
}
