/*
 * @test
 * @summary GetLocalInt crashes for a virtual thread that has been started but has not run yet
 * @run main/othervm/native -agentlib:Openj9LocalsOfANewVirtualThreadCrash
 *      -Djdk.virtualThreadScheduler.parallelism=1 Main
 */

public class Main {
    private static volatile boolean isCarrierBusy;

    private static native int suspendAndRead(Thread thread);

    public static void main(String[] arguments) {
        Thread.startVirtualThread(() -> {
            while (true) {
                isCarrierBusy = true;
            }
        });
        while (!isCarrierBusy) {
            Thread.yield();
        }
        System.out.println("GetLocalInt returned " + suspendAndRead(Thread.startVirtualThread(() -> {})));
    }
}
