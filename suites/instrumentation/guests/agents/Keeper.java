package agents;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** An agent that can be started several times and in any way, and keeps each {@link Instrumentation}. */
public final class Keeper {
    private static final List<Instrumentation> KEPT = new ArrayList<>();

    private Keeper() {}

    public static synchronized void premain(String options, Instrumentation given) {
        KEPT.add(given);
    }

    public static void agentmain(String options, Instrumentation given) {
        premain(options, given);
    }

    /** That of the agent which started at this position, from 0. */
    public static synchronized Instrumentation agent(int index) {
        return KEPT.get(index);
    }

    public static synchronized int count() {
        return KEPT.size();
    }
}
