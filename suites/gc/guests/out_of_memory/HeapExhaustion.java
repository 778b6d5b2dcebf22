package out_of_memory;

import conform.Report;

/** Fills the heap with a list until that fails, checks the list and drops it, as often as told. */
public final class HeapExhaustion {
    private static final int WORDS = 2000;

    private static Link held;

    private HeapExhaustion() {}

    /** The cases look for these in heap dumps. */
    static final class Link {
        final Link previous;
        final long[] words = new long[WORDS];

        Link(Link previous) {
            this.previous = previous;
            words[0] = previous == null ? 1 : previous.words[0] + 1;
            words[WORDS - 1] = ~words[0];
        }
    }

    public static void main(String[] arguments) {
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            exhaust();
        }
    }

    static void exhaust() {
        int links = 0;
        try {
            while (true) {
                held = new Link(held);
                links++;
            }
        } catch (OutOfMemoryError error) {
            int intact = 0;
            for (; held != null; held = held.previous) {
                if (held.words[0] == links - intact && held.words[WORDS - 1] == ~held.words[0]) {
                    intact++;
                }
            }
            Report.fact("error", error.getMessage());
            Report.fact("links", links);
            Report.fact("intact", intact);
        }
    }
}
