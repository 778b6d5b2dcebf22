package heap_iteration;

/** Numbered objects, made in several threads and between collections. */
public final class Crowd extends Thread {
    static Member[] members = new Member[3000];
    static long[] huge = new long[1 << 18];
    static volatile Object sink;

    private final int from;

    private Crowd(int from) {
        this.from = from;
    }

    /** Makes the thousand members from this number on, in a thread that then ends. */
    static void grow(int from) throws InterruptedException {
        Thread thread = new Crowd(from);
        thread.start();
        thread.join();
    }

    /** Makes members that nothing refers to. */
    static void litter(int count) {
        for (int number = 0; number < count; number++) {
            sink = new Member(number);
        }
        sink = null;
    }

    @Override
    public void run() {
        for (int number = from; number < from + 1000; number++) {
            members[number] = new Member(number);
        }
    }

    static final class Member {
        final int number;

        Member(int number) {
            this.number = number;
        }
    }
}
