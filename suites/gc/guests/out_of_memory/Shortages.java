package out_of_memory;

import conform.Flags;
import conform.Report;
import java.io.IOException;

/**
 * Strains memory in each way that the arguments name, and catches the OutOfMemoryError. An
 * argument {@code name=value} sets a flag.
 */
public final class Shortages {
    private static volatile Object sink;

    private Shortages() {}

    public static void main(String[] steps) throws IOException {
        for (String step : steps) {
            String[] flag = step.split("=");
            if (flag.length == 2) {
                Flags.set(flag[0], flag[1]);
                continue;
            }
            Report.fact("causing", step);
            try {
                cause(step);
            } catch (OutOfMemoryError expected) {
                Report.fact("error", expected.getMessage());
            }
            Report.fact("survived", step);
        }
    }

    static void cause(String kind) throws IOException {
        switch (kind) {
            case "Heap":
                HeapExhaustion.exhaust();
                break;
            case "LargeArray":
                sink = new byte[1 << 30];
                break;
            case "FittingArray":
                sink = new byte[40 << 20];
                break;
            case "ArrayLimit":
                sink = new byte[Integer.MAX_VALUE];
                break;
            case "Metaspace":
                throw MetaspaceExhaustion.exhaust(true);
            case "Thrown":
                throw new OutOfMemoryError("thrown by the guest");
            default:
                throw new IllegalArgumentException(kind);
        }
    }
}
