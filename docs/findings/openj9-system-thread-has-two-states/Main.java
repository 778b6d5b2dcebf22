/*
 * @test
 * @summary GetThreadState and Thread.getState disagree about a thread of the JVM
 * @run main/othervm/native -agentlib:Openj9SystemThreadHasTwoStates Main
 */

public class Main {
    private static final int RUNNABLE = 4;

    private static native int stateOf(Thread thread);

    private static boolean disagree(Thread thread) {
        return ((stateOf(thread) & RUNNABLE) != 0) != (thread.getState() == Thread.State.RUNNABLE);
    }

    public static void main(String[] arguments) {
        String found = "";
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            // A thread that is only changing its state does not disagree each time.
            int count = 0;
            while (count < 1000 && disagree(thread)) {
                count++;
            }
            if (count == 1000) {
                found += String.format("%n%s: %#x and %s", thread.getName(), stateOf(thread), thread.getState());
            }
        }
        if (!found.isEmpty()) {
            throw new AssertionError(found);
        }
    }
}
