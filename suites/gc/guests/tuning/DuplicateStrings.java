package tuning;

import conform.Report;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import support.Provoke;

/**
 * Takes steps. "make" adds a batch of strings in which each text stands several times; "await"
 * waits until the oldest batch that was not yet awaited has one array per text; "await=Full" runs
 * that collection meanwhile; "report" describes each batch; any other step is a collection.
 */
public final class DuplicateStrings {
    private static final int TEXTS = 16;
    private static final int COPIES = 8;
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private static final List<String[]> BATCHES = new ArrayList<>();
    private static final List<String> FILLERS = new ArrayList<>();
    private static Field value;
    private static int awaited;

    private DuplicateStrings() {}

    public static void main(String[] steps) throws Exception {
        value = String.class.getDeclaredField("value");
        value.setAccessible(true);
        for (String step : steps) {
            if (step.equals("make")) {
                make();
            } else if (step.startsWith("await")) {
                await(step.split("="));
            } else if (step.equals("report")) {
                report();
            } else {
                Provoke.step(step);
            }
        }
    }

    /** Every other text is not Latin-1, since from 9 on such strings are stored another way. */
    private static char[] text(int batch, int index) {
        int number = index % TEXTS;
        char first = number % 2 == 0 ? 'a' : '\u03b1';
        return new char[] {first, 'd', 'u', 'p', (char) ('0' + batch), (char) ('A' + number)};
    }

    private static void make() {
        String[] batch = new String[TEXTS * COPIES];
        for (int i = 0; i < batch.length; i++) {
            batch[i] = new String(text(BATCHES.size(), i));
        }
        BATCHES.add(batch);
    }

    /** Gives up silently, since the report shows it. */
    private static void await(String[] step) throws Exception {
        String[] batch = BATCHES.get(awaited++);
        long start = System.nanoTime();
        while (arraysIn(batch) > TEXTS && System.nanoTime() - start < PATIENCE_NANOS) {
            if (step.length > 1) {
                // Before 17, a worker of Shenandoah hands its candidates on only in full buffers.
                for (int i = 0; i < TEXTS; i++) {
                    FILLERS.add(new String(new char[] {'f'}));
                }
                Provoke.step(step[1]);
            }
            Thread.sleep(5);
        }
    }

    private static int arraysIn(String[] batch) throws IllegalAccessException {
        Map<Object, String> arrays = new IdentityHashMap<>();
        for (String string : batch) {
            arrays.put(value.get(string), string);
        }
        return arrays.size();
    }

    private static void report() throws IllegalAccessException {
        for (int number = 0; number < BATCHES.size(); number++) {
            String[] batch = BATCHES.get(number);
            Map<String, String> intact = new IdentityHashMap<>();
            for (int i = 0; i < batch.length; i++) {
                if (batch[i].equals(new String(text(number, i)))) {
                    intact.put(batch[i], batch[i]);
                }
            }
            Report.fact("arrays", arraysIn(batch));
            Report.fact("intact strings", intact.size());
        }
    }
}
