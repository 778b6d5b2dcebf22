// flags: -Xint
public class Main {
    private static volatile Object sink;

    /** Suspends the thread, and tells whether its depth is the same a moment later. */
    private static native boolean standsStill(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        Thread other = Thread.ofVirtual().unstarted(() -> {
            while (true) {
                Thread.yield();
            }
        });
        other.start();
        Thread asker = Thread.startVirtualThread(() -> {
            while (true) {
                sink = other.toString();
            }
        });
        for (int round = 1; round <= 3000; round++) {
            Thread.sleep(1);
            if (!standsStill(asker)) {
                System.out.println("in round " + round + ", the stack of a suspended thread changed");
                System.exit(1);
            }
        }
        System.out.println("it always stood still");
    }
}
