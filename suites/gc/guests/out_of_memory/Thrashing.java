package out_of_memory;

import conform.Report;

/** Holds as many MiB as its first argument says, and allocates as many as its second in garbage. */
public final class Thrashing {
    private static final int CHUNK = 8 << 10;

    private static byte[][] held;

    private Thrashing() {}

    public static void main(String[] arguments) {
        held = new byte[(Integer.parseInt(arguments[0]) << 20) / CHUNK][];
        int allocations = held.length + (Integer.parseInt(arguments[1]) << 20) / CHUNK;
        String outcome = "finished";
        try {
            for (int i = 0; i < allocations; i++) {
                held[i % held.length] = new byte[CHUNK];
            }
        } catch (OutOfMemoryError error) {
            held = null;
            outcome = error.getMessage();
        }
        Report.fact("outcome", outcome);
    }
}
