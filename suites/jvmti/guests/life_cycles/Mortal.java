package life_cycles;

import conform.Agent;

/** A class that is redefined while it runs, and unloaded, in a loader of its own. */
public final class Mortal {
    static int calls;
    long weight = 7;

    private Mortal() {}

    static Mortal create() {
        return new Mortal();
    }

    /** Its trace is not turned into elements before it is asked for. */
    static Throwable work(int argument) {
        String version = "<old>";
        calls += argument;
        Agent.checkpoint();
        return new Throwable(version);
    }
}
