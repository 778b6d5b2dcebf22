package tags;

/** Objects between garbage, so that a collection has reason to move them. */
public final class Herd {
    static Object[] kept;
    static volatile Object sink;

    private Herd() {}

    static Object[] make(int count) {
        kept = new Object[count];
        for (int index = 0; index < count; index++) {
            sink = new byte[500];
            kept[index] = index % 2 == 0 ? new Object() : new int[index % 7];
        }
        return kept;
    }

    /** One object of each sort, among them two that are equal. */
    static Object[] sorts() {
        return new Object[] {
            new Object(), new String("equal"), new String("equal"), new long[0], new Object[1][1], Herd.class,
            int.class, int[].class, Thread.currentThread(), Herd.class.getClassLoader(), new byte[4 << 20]
        };
    }

    static void dropEachThird() {
        for (int index = 0; index < kept.length; index += 3) {
            kept[index] = null;
        }
    }

    /** Allocates 64 MiB of garbage. */
    static void churn() {
        for (int round = 0; round < 64 << 10; round++) {
            sink = new byte[1000];
        }
    }
}
