// flags: -Djdk.virtualThreadScheduler.parallelism=1
import java.util.concurrent.locks.LockSupport;

public class Main {
    private static volatile boolean runs;
    private static volatile boolean mayPark;

    private static native void suspend(Thread thread);

    private static native String topFrame(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        Thread.startVirtualThread(() -> {
            runs = true;
            while (!mayPark) {
                Thread.onSpinWait();
            }
            LockSupport.park();
        });
        while (!runs) {
            Thread.yield();
        }
        Thread carrier = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getClass().getSimpleName().equals("CarrierThread"))
                .findFirst().orElseThrow();
        suspend(carrier);
        String before = topFrame(carrier);
        mayPark = true;
        Thread.sleep(500);
        String after = topFrame(carrier);
        System.out.println("the suspended carrier was in " + before + ", and is in " + after);
        Runtime.getRuntime().halt(before.equals(after) ? 0 : 1);
    }
}
