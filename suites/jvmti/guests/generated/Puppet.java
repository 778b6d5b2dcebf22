package generated;

/**
 * Code that an agent may do anything to: pop its frames, force returns, set locals and send
 * exceptions. So it calls nothing of the JDK, each loop ends with the run, and no method has a
 * receiver that could be set to null.
 */
final class Puppet {
    static final int REPEATS = 12;
    static final Cell SHARED = new Cell();
    static final Cell OTHER = new Cell();

    static volatile boolean running = true;
    static long total;
    static double ratio;
    static Object kept;

    private Puppet() {}

    /** A redefinition changes this constant, so that running frames become obsolete. */
    static String edition() {
        return "edition A";
    }

    static void calls() {
        for (int i = 0; i < REPEATS && running; i++) {
            Cell local = new Cell();
            long wide = widen(i, 3L) + dive(i & 3);
            synchronized (local) {
                total += wide + local.next() + (long) mix(i, wide, 1.5f, 2.5, local);
            }
            kept = i == 0 ? "edition A" : choose(i, edition());
        }
    }

    static long widen(int small, long factor) {
        return small * factor;
    }

    static int dive(int depth) {
        return depth <= 0 || depth > 8 ? 0 : dive(depth - 1) + 1;
    }

    static float halve(float value) {
        return value / 2;
    }

    static double mix(int a, long b, float c, double d, Cell e) {
        double sum = a + b + halve(c) + d;
        return sum + e.count;
    }

    static Object choose(int key, Object fallback) {
        switch (key & 3) {
            case 0:
                return null;
            case 1:
                return SHARED;
            default:
                return fallback;
        }
    }

    static void exceptions() {
        for (int i = 0; i < REPEATS && running; i++) {
            try {
                passOn(i);
            } catch (Mishap | ArithmeticException | ClassCastException caught) {
                total++;
            }
        }
    }

    static void passOn(int key) {
        try {
            synchronized (OTHER) {
                raise(key);
            }
        } finally {
            ratio += 1;
        }
    }

    static int raise(int key) {
        Object text = edition();
        if ((key & 3) == 0) {
            return key / (key & 3);
        } else if ((key & 3) == 1) {
            return ((Cell) text).count;
        }
        throw new Mishap();
    }

    static void fields() {
        for (int i = 0; i < REPEATS && running; i++) {
            Cell cell = (i & 1) == 0 ? SHARED : new Cell();
            cell.count += i;
            cell.wide += cell.count;
            cell.flag = !cell.flag;
            cell.link = kept;
            ratio += cell.wide;
            total += cell.next();
        }
    }

    static void monitors() {
        for (int i = 0; i < REPEATS && running; i++) {
            synchronized (SHARED) {
                synchronized (SHARED) {
                    guarded(i);
                }
            }
        }
    }

    static synchronized int guarded(int key) {
        return OTHER.locked() + dive(key & 7);
    }

    static void allocation() {
        for (int i = 0; i < REPEATS && running; i++) {
            Object[] row = {new Cell(), new int[i & 63][2], new byte[(i & 15) << 10]};
            kept = row.clone();
        }
    }

    static void natives() {
        for (int i = 0; i < REPEATS && running; i++) {
            try {
                touch(SHARED, i);
            } catch (Mishap caught) {
                total++;
            }
        }
    }

    /** Reads and writes fields through JNI, and for each fourth key calls {@link #raise}. */
    static native void touch(Cell cell, int key);

    static void overflow() {
        try {
            sink(0);
        } catch (StackOverflowError caught) {
            total++;
        }
    }

    static long sink(long depth) {
        return running ? sink(depth + 1) + 1 : 0;
    }

    static final class Cell {
        int count;
        long wide;
        boolean flag;
        Object link;

        int next() {
            return count + 1;
        }

        synchronized int locked() {
            return count;
        }
    }

    static final class Mishap extends RuntimeException {
        private static final long serialVersionUID = 1;

        Mishap() {
            super(null, null, false, false);
        }
    }
}
