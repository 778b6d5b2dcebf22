package witnesses;

import conform.Agent;
import conform.Report;
import java.util.ArrayList;
import java.util.List;
import support.Provoke;

/** The steps that every witness watches. They are described in {@code src/workload.rs}. */
public final class Workload {
    private static final int HELD_KIBIBYTES = 4096;
    private static final List<Object> HELD = new ArrayList<>();

    private Workload() {}

    public static void main(String[] steps) {
        Provoke.mark();
        for (String step : steps) {
            step(step);
        }
        Provoke.mark();
    }

    public static void step(String name) {
        switch (name) {
            case "Start":
                break;
            case "Hold":
                for (int i = 0; i < HELD_KIBIBYTES; i++) {
                    HELD.add(new byte[1024]);
                }
                break;
            case "HoldLarge":
                HELD.add(new Object[HELD_KIBIBYTES * 1024 / 4]);
                break;
            case "Release":
                HELD.clear();
                break;
            case "Fragment":
                Provoke.fragmentOldGeneration();
                break;
            case "Force":
                Agent.checkpoint();
                break;
            case "Overreach":
                overreach();
                break;
            default:
                Provoke.step(name);
        }
    }

    /** Reports a fact of several fields. */
    public static void row(String key, Object... fields) {
        StringBuilder row = new StringBuilder();
        for (Object field : fields) {
            row.append(field).append('|');
        }
        Report.fact(key, row);
    }

    private static void overreach() {
        try {
            HELD.add(new byte[(int) Runtime.getRuntime().maxMemory()]);
        } catch (OutOfMemoryError expected) {
            return;
        }
        throw new AssertionError("the heap holds an array of its own size");
    }
}
