package conform;

import conform.shared.Dispatcher;
import java.util.Arrays;
import java.util.List;

/** One case's turn in a shared JVM. Each case has a copy, in the loader of its guests. */
final class Turn implements Dispatcher.Turn {
    static {
        Dispatcher.turn = new Turn();
    }

    private boolean checks;

    /** Takes the agent's options or nothing, the guest class or {@code -}, and its arguments. */
    @Override
    public void take(String[] request) throws Throwable {
        checks = !request[0].isEmpty();
        Main.haltUnless(!checks || Agent.join(request[0]));
        Main.run(checks, request[1], Arrays.copyOfRange(request, 2, request.length));
        if (checks) {
            Main.haltUnless(Agent.leave());
        } else {
            Dispatcher.awaitUserThreads();
        }
        Report.finished();
    }

    @Override
    public boolean leftThreads(List<Thread> newThreads) {
        if (System.getProperty("jdk.virtualThreadScheduler.parallelism") == null) {
            return !newThreads.isEmpty();
        }
        // The threads that only carry and wake virtual threads may stay.
        for (Thread thread : newThreads) {
            if (!thread.getName().startsWith("ForkJoinPool-") && !thread.getName().startsWith("VirtualThread-")) {
                return true;
            }
        }
        return Subjects.anyVirtualIsAlive();
    }

    @Override
    public void endJvm() {
        Main.exit(checks);
    }
}
