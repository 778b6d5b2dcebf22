package classes;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.function.IntSupplier;

/** Each kind of class, member and instruction that the compiler writes. */
public final class Specimens {
    static final Object ANONYMOUS = new Object() {};

    static Class<?>[] primitives() {
        return new Class<?>[] {
            boolean.class, byte.class, char.class, short.class, int.class,
            long.class, float.class, double.class, void.class
        };
    }

    static Class<?> arrayOf(Class<?> element) {
        return Array.newInstance(element, 0).getClass();
    }

    static Class<?> lambdaClass() {
        Runnable lambda = () -> {};
        return lambda.getClass();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {
        int value() default 7;
    }

    private enum Colour {
        RED,
        GREEN
    }

    public interface Service<T> extends RandomAccess, Cloneable {
        long LIMIT = 1L << 40;

        default T served(T value) {
            return value;
        }

        static void helper() {}
    }

    protected abstract static class Base implements RandomAccess {
        protected int inherited;

        abstract Object covariant(long wide, double[] narrow);

        void notOverridden() {}
    }

    @Mark
    static class Declarations<K extends Comparable<K>, V> extends Base implements Cloneable, Service<V> {
        public static final String CONSTANT = "constant";
        private byte small;
        static long counter = 1;
        protected volatile double wide;
        transient boolean flag;
        public Map<K, List<? super V[]>> generic;
        static char letter;
        final short[][] matrix = {};
        float größe;
        V variable;
        private static int last;

        Declarations() {}

        private <T extends K> Declarations(T key, long wide) throws IOException {}

        @Override
        String covariant(long wide, double[] narrow) {
            assert wide > 0;
            return CONSTANT;
        }

        public static synchronized void overloaded() {}

        protected final void overloaded(int... values) {}

        private static double overloaded(boolean z, byte b, char c, short s, long j, float f, double d) {
            return d;
        }

        @SuppressWarnings("strictfp")
        strictfp float größer(long[][] matrix, String[] names, double wide) {
            return größe;
        }

        <E extends Exception> List<? extends V> generic(Map<K, ?> map) throws E {
            return null;
        }

        native long outside(int value);

        private static synchronized native void outside();

        class Inner {
            Object outer() {
                return variable;
            }
        }
    }

    /** Instructions that a JVM rewrites, or whose length varies. */
    public static final class Instructions {
        int number;
        long wide;
        Object reference;
        static char[] letters = {'a'};

        public static long exercise() throws Throwable {
            Instructions instance = new Instructions();
            long sum = 0;
            for (int round = 0; round < 3; round++) {
                sum += instance.fields(round, 0) + switches(round) + calls() + instance.scopes(round);
            }
            return sum;
        }

        long fields(int first, int index) {
            number = first + index;
            wide = 0x1234_5678_9abc_def0L;
            reference = new int[2][3];
            first += 1000;
            return number + wide + letters[index] + (reference instanceof int[][] ? first : 123_456);
        }

        static int switches(int key) {
            switch (key) {
                case -1: return 1;
                case 0: return 2;
                case 1: break;
                default: key++;
            }
            switch (key) {
                case -70_000: return (int) (key * 1.5f);
                case 1: return (int) (key * 2.5);
                case 100: return 3;
                case 10_000: return 4;
                case 1_000_000: return 5;
                default: break;
            }
            switch (key) {
                case 1000: return 6;
                default: return 7;
            }
        }

        static int calls() throws Throwable {
            IntSupplier text = () -> "nul \0 and \ud835\udc65".length();
            IntSupplier name = String[].class.getName()::length;
            MethodType type = MethodType.methodType(int.class);
            int length = (int) MethodHandles.lookup().findVirtual(String.class, "length", type).invokeExact("x");
            return text.getAsInt() + name.getAsInt() + length;
        }

        int scopes(long wide) {
            List<String> names = new ArrayList<>();
            for (int index = 0; index < wide; index++) {
                String größe = "name";
                names.add(größe);
            }
            try {
                List<int[]> sameSlot = new ArrayList<>();
                synchronized (this) {
                    return sameSlot.get(0).length;
                }
            } catch (IndexOutOfBoundsException expected) {
                return names.size();
            } finally {
                number = 0;
            }
        }
    }
}
