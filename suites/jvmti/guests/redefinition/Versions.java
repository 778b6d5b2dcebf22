package redefinition;

import conform.Agent;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Supplier;
import redefinition.Reflection.Note;
import redefinition.Reflection.TypeNote;

/**
 * Classes that get new versions. A case makes one by replacing the string {@code <old>} in a class
 * file, or by giving a class's twin the name of the class.
 */
public final class Versions {
    static int initialisations;

    static Class<?> dormant() {
        return Dormant.class;
    }

    public static class Shape implements Cloneable, RandomAccess {
        int first;
        long second;

        public static String text() {
            return "<old>";
        }

        public void spare() {}

        private static void secret() {}
    }

    interface Face {
        default String byDefault() {
            return "<old>";
        }

        static String helper() {
            return "<old>";
        }
    }

    static class Callee implements Face, Supplier<String> {
        final String made;

        Callee() {
            made = "<old>";
        }

        static String fixed() {
            return "<old>";
        }

        @Override
        public String get() {
            return "<old>";
        }

        private synchronized String secret() {
            return "<old>";
        }

        final String throughPrivate() {
            return secret();
        }

        static Supplier<String> lambda() {
            return () -> "<old>";
        }
    }

    static final class Heir extends Callee {}

    /** Holds what was resolved or created before a change. */
    static final class Caller {
        static final Callee CALLEE = new Callee();
        static final Supplier<String> LAMBDA = Callee.lambda();
        static final Method REFLECTED;
        static final MethodHandle HANDLE;
        static Heir heir = new Heir();
        static Supplier<String> supplier = heir;
        static Face face = heir;

        static {
            try {
                REFLECTED = Callee.class.getDeclaredMethod("fixed");
                HANDLE = MethodHandles.lookup().unreflect(REFLECTED);
            } catch (ReflectiveOperationException impossible) {
                throw new AssertionError(impossible);
            }
        }

        static String[] calls() throws Throwable {
            return new String[] {
                Callee.fixed(),
                CALLEE.get(),
                CALLEE.throughPrivate(),
                new Callee().made,
                heir.get(),
                heir.byDefault(),
                supplier.get(),
                face.byDefault(),
                Face.helper(),
                LAMBDA.get(),
                (String) HANDLE.invokeExact(),
                (String) REFLECTED.invoke(null)
            };
        }
    }

    static final class Active {
        static String[] unchanged() {
            return changed();
        }

        static String[] changed() {
            String before = callee();
            Agent.checkpoint();
            return new String[] {before, "<old>", callee()};
        }

        static String callee() {
            return "<old>";
        }
    }

    static final class ActiveTwin {
        static String callee() {
            return "<new>";
        }

        static String[] changed() {
            return new String[] {"<new>"};
        }

        static String[] unchanged() {
            return changed();
        }
    }

    static final class Zeros {
        static final float SINGLE = 0.0f;
        static final double DOUBLE = 0.0;

        static String[] values() {
            return new String[] {Float.toString(SINGLE), Double.toString(DOUBLE)};
        }
    }

    static final class ZerosTwin {
        static final float SINGLE = 0.0f;
        static final double DOUBLE = 0.0;

        static String[] values() {
            return new String[] {Float.toString(-0.0f), Double.toString(-0.0)};
        }
    }

    static final class Spinner extends Thread {
        static final Object FIRST = Shape.text();
        volatile long rounds;

        static Spinner started() {
            Spinner spinner = new Spinner();
            spinner.start();
            return spinner;
        }

        @Override
        public void run() {
            // A compiler may refuse a loop that it sees no way out of.
            while (rounds >= 0 && Shape.text() == FIRST) {
                rounds++;
            }
        }
    }

    static final class Stateful {
        static final String CONSTANT = "<old>";
        static String assigned = "<old>";
        static long counter = 1;
        long value = 2;

        static {
            initialisations++;
        }

        static Stateful changedInstance() {
            counter = 7L << 40;
            Stateful instance = new Stateful();
            instance.value = -5L << 40;
            return instance;
        }
    }

    static final class Dormant {
        static String assigned = "<old>";

        static {
            initialisations++;
        }
    }

    @Note("old class")
    public static final class Tables {
        @Note("old field")
        List<String> names;

        @Note("old first")
        static void overloaded(@Note("old parameter") int value) {}

        static @TypeNote("old type") List<String> overloaded(long value) throws IOException {
            return null;
        }

        @Note("old third")
        static void overloaded(List<String> values) {}

        public static String compute(int rounds) {
            return null;
        }
    }

    @Note("new class")
    public static final class TablesTwin {
        @Note("new field")
        List<String> names;

        public static String compute(int rounds) {
            List<String> steps = new ArrayList<>();
            try {
                for (int round = 0; round < rounds; round++) {
                    String step = "round";
                    steps.add(step);
                }
                Integer.parseInt("no number");
            } catch (NumberFormatException expected) {
                steps.add("caught");
            }
            return steps.toString();
        }

        static <T> void overloaded(@Note("new parameter") List<@TypeNote("new type") T> others) {}

        @Note("new second")
        static List<Integer> overloaded(long wide) {
            return new ArrayList<>();
        }

        static void overloaded(int narrow) throws InterruptedException {}
    }
}
