/*
 * @test
 * @summary GetFrameLocation is off by two at a call of an interface method
 * @run main/othervm/native -agentlib:Openj9LocationIsInsideInvokeinterface Main
 */

public class Main {
    static class Task implements Runnable {
        @Override
        public void run() {
            long location = locationAt(2);
            if (location != 1) {
                throw new AssertionError("the invokeinterface at 1 is said to be at " + location);
            }
        }
    }

    private static native long locationAt(int depth);

    private static void call(Runnable task) {
        // 0: aload_0, 1: invokeinterface, 6: return
        task.run();
    }

    public static void main(String[] arguments) {
        call(new Task());
    }
}
