/*
 * @test
 * @summary An assertion fails if a collection halts a SampledObjectAlloc callback that runs Java code
 * @run main/othervm/native/timeout=30 -agentlib:Openj9SuspensionWhileSamplingAsserts Main
 */

public class Main {
    private static volatile Object sink;
    private static volatile boolean isInCallback;
    private static volatile boolean isDone;

    static class Specimen {}

    private static native void arm(Class<?> specimen);

    private static void onSample() {
        while (!isDone) {
            isInCallback = true;
        }
    }

    public static void main(String[] arguments) {
        arm(Specimen.class);
        Thread thread = new Thread(() -> {
            while (!isDone) {
                sink = new Specimen();
            }
        });
        thread.start();
        while (!isInCallback) {
            Thread.yield();
        }
        System.gc();
        isDone = true;
    }
}
