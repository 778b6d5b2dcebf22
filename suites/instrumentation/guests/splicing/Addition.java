import conform.Report;

/**
 * Computes 6 + 7 once, in a class that the agent transforms at "Load" or at "Retransform". With
 * "WarmUp", enough calls for a compiler come first, and are not counted.
 */
public final class Addition {
    private static final int WARM_UP = 3_000;

    private static int count;

    static final class Adder {
        static int add(int left, int right) {
            return left + right;
        }
    }

    /** What the spliced code calls. */
    static void tick() {
        count++;
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("Retransform")) {
            // Runs first, so that the old code is in use when it is replaced.
            Adder.add(0, 0);
            SplicingAgent.addTransformer();
            SplicingAgent.retransform(Adder.class);
        } else {
            SplicingAgent.addTransformer();
        }
        if (arguments.length > 1) {
            for (int i = 0; i < WARM_UP; i++) {
                Adder.add(i, i);
            }
            count = 0;
        }
        Report.fact("count", count);
        Report.fact("result", Adder.add(6, 7));
        Report.fact("count", count);
    }
}
