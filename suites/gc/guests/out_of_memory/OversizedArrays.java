package out_of_memory;

import conform.Report;
import java.lang.reflect.Array;
import java.util.Arrays;

/** Makes an array of each length in the arguments, in each way, and reports how that ended. */
public final class OversizedArrays {
    private static final String[] WAYS = {
        "byte", "char", "int", "long", "Object", "outer", "inner", "reflection", "copyOf",
    };

    private static volatile Object sink;

    private OversizedArrays() {}

    public static void main(String[] lengths) {
        // Compiled code would leave the first use of a class to the interpreter.
        Array.getLength(Arrays.copyOf(WAYS, 1));
        for (String length : lengths) {
            for (int way = 0; way < WAYS.length; way++) {
                String outcome = "allocated";
                try {
                    sink = allocate(way, Integer.parseInt(length));
                } catch (OutOfMemoryError | NegativeArraySizeException thrown) {
                    outcome = thrown.toString();
                }
                Report.fact(length, WAYS[way] + ": " + outcome);
            }
        }
    }

    private static Object allocate(int way, int length) {
        switch (way) {
            case 0:
                return new byte[length];
            case 1:
                return new char[length];
            case 2:
                return new int[length];
            case 3:
                return new long[length];
            case 4:
                return new Object[length];
            case 5:
                return new byte[length][1];
            case 6:
                return new long[2][length];
            case 7:
                return Array.newInstance(String.class, length);
            default:
                return Arrays.copyOf(WAYS, length);
        }
    }
}
