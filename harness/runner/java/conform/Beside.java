package conform;

import java.lang.instrument.Instrumentation;

/** Starts the conditions' activities beside a user's program. */
public final class Beside {
    private Beside() {}

    public static void premain(String options, Instrumentation instrumentation) throws ClassNotFoundException {
        Class.forName("conform.Activities");
        Main.haltUnless(Agent.beginActivities());
    }
}
