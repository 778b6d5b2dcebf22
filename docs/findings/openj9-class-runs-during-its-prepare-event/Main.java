/*
 * @test
 * @summary Another thread can run a class during its ClassPrepare event
 * @run main/othervm/native -agentlib:Openj9ClassRunsDuringItsPrepareEvent Main
 */

public class Main {
    private static volatile boolean hasRun;
    private static boolean ranDuringEvent;

    static class Contested {
        static void run() {
            hasRun = true;
        }
    }

    private static native void arm();

    /** Called in the event. A rival that the JVM holds back cannot say so, hence the time limit. */
    private static void onPrepare() throws InterruptedException {
        Thread rival = new Thread(() -> Contested.run());
        rival.start();
        rival.join(2000);
        ranDuringEvent = hasRun;
    }

    public static void main(String[] arguments) {
        arm();
        Contested.run();
        if (ranDuringEvent) {
            throw new AssertionError("another thread ran the class during its ClassPrepare event");
        }
    }
}
