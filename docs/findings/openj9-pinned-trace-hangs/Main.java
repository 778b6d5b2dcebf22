/*
 * @test
 * @summary With jdk.tracePinnedThreads, a pinned virtual thread hangs if System.out is in use
 * @requires jdk.version.major >= 21
 * @run main/othervm -Djdk.tracePinnedThreads=full Main
 */

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

public class Main {
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private static synchronized void parkPinned() {
        LockSupport.parkNanos(1_000_000);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread pinned = Thread.ofVirtual().unstarted(Main::parkPinned);
        // The stream is locked while it formats an argument.
        System.out.printf("%s%n", new Object() {
            @Override
            public String toString() {
                pinned.start();
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
                return "System.out was in use for a second";
            }
        });
        if (!pinned.join(LIMIT)) {
            System.err.println("wrong: the virtual thread has not ended");
            Runtime.getRuntime().halt(1);
        }
    }
}
