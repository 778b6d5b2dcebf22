package sample;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Switches, a wide instruction, every kind of array, and names beyond ASCII. */
public class Awkward {
    static final Object LOCK = new Object();

    static Object[] arrays(int n) {
        return new Object[] {
            new boolean[n], new char[n], new float[n], new double[n], new byte[n], new short[n],
            new int[n], new int[n], new long[n], new String[n][], new int[n][n], new String[n][n][n],
        };
    }

    static int dense(int n) {
        switch (n) {
            case 187: return 1;
            case 188: return 2;
            case 189: return 3;
            default: n += 0xbb00 >> 1;
        }
        switch (n) {
            case 0xbb0001: return 4;
            case -187: return 5;
            default: return new int[n].clone().length;
        }
    }

    static <T> Object caf\u00e9\ud835\udc9c(Map<? extends T, List<int[]>> map, Map.Entry<?, ? super T> entry, T[] rest, long... numbers) {
        return new StringBuilder();
    }

    Supplier<Object> lambda() {
        return Object::new;
    }
}
