package contexts;

import conform.Agent;
import support.Provoke;

/** Runs steps of {@link Provoke}, where "Storm" is one more, and then reaches a checkpoint. */
public final class Storm {
    private static volatile byte[] sink;

    private Storm() {}

    public static void main(String[] steps) {
        Provoke.mark();
        for (String step : steps) {
            if (step.equals("Storm")) {
                storm();
            } else {
                Provoke.step(step);
            }
        }
        Provoke.mark();
        Agent.checkpoint();
    }

    /** Humongous arrays start G1's cycles, and the young pauses fall anywhere within those. */
    private static void storm() {
        for (int i = 0; i < 8; i++) {
            sink = new byte[1 << 20];
            Provoke.young();
        }
    }
}
