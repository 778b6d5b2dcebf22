package out_of_memory;

import conform.Report;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Allocates a direct buffer of each size in the arguments and holds it until "drop". */
public final class DirectExhaustion {
    private static final List<ByteBuffer> HELD = new ArrayList<>();

    private DirectExhaustion() {}

    public static void main(String[] steps) {
        for (String step : steps) {
            if (step.equals("drop")) {
                HELD.clear();
            } else {
                allocate(Integer.parseInt(step));
            }
        }
    }

    private static void allocate(int bytes) {
        try {
            HELD.add(ByteBuffer.allocateDirect(bytes));
            Report.fact("allocated", true);
        } catch (OutOfMemoryError error) {
            Report.fact("allocated", false);
            Report.fact("error", error.getMessage());
        }
    }
}
