package costs;

import conform.Report;

/** Fills the heap, and counts the full collections. It gives up at the number that it is given. */
public final class Filling {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private static long limit;
    private static Object[] live;

    private Filling() {}

    public static void main(String[] arguments) {
        limit = Long.parseLong(arguments[1]);
        Collections.full();
        try {
            if (arguments[0].equals("FillAroundHuge")) {
                keep((int) (HEAP / 4), HEAP * 2 / 3);
            }
            keep(arguments[0].equals("FillWithLarge") ? 1 << 20 : 4000, arguments[0].startsWith("Grow") ? HEAP / 2 : Long.MAX_VALUE);
        } catch (OutOfMemoryError expected) {
            live = null;
        }
        live = null;
        Report.fact("full collections", Collections.full());
    }

    private static void keep(int size, long bytes) {
        for (long kept = 0; kept < bytes && Collections.full() < limit; kept += size) {
            live = new Object[] {live, new byte[size]};
        }
    }
}
