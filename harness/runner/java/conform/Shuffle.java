package conform;

import java.lang.instrument.Instrumentation;

/**
 * Uses up identity hashes and thread ids before a user's program starts. Both repeat from run to
 * run until any agent shifts them, so they are made to vary without the agent too.
 */
public final class Shuffle {
    /** A prime, so that no two runs overlap in a simple way. */
    private static final int HASHES_PER_STEP = 101;

    private Shuffle() {}

    public static void premain(String steps, Instrumentation instrumentation) {
        for (int step = Integer.parseInt(steps); step > 0; step--) {
            for (int hash = 0; hash < HASHES_PER_STEP; hash++) {
                System.identityHashCode(new Object());
            }
            new Thread("never started");
        }
    }
}
