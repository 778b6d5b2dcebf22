/*
 * @test
 * @summary Java code sees the threads that RunAgentThread starts
 * @run main/othervm/native -agentlib:Openj9AgentThreadIsVisible Main
 */

public class Main {
    private static native int runAsAgent(Thread thread);

    public static void main(String[] arguments) {
        ThreadGroup group = new ThreadGroup("agents");
        Thread thread = new Thread(group, "agent");
        System.out.println("RunAgentThread returned " + runAsAgent(thread));
        boolean isListed = Thread.getAllStackTraces().containsKey(thread);
        if (group.activeCount() != 0 || isListed) {
            throw new AssertionError("activeCount: " + group.activeCount() + ", in getAllStackTraces: " + isListed);
        }
    }
}
