package phases;

import conform.Agent;
import conform.Report;

/** Ends the JVM in the way that its argument names, with a checkpoint as its last act. */
public final class Ending {
    private Ending() {}

    public static void main(String[] arguments) {
        Report.finished();
        switch (arguments[0]) {
            case "Return":
                Agent.checkpoint();
                break;
            case "Exit":
                Runtime.getRuntime().addShutdownHook(new Last(null));
                System.exit(0);
                break;
            case "Halt":
                Agent.checkpoint();
                Runtime.getRuntime().halt(0);
                break;
            case "LastThread":
                new Last(Thread.currentThread()).start();
                break;
            default:
                throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static final class Last extends Thread {
        private final Thread awaited;

        Last(Thread awaited) {
            this.awaited = awaited;
        }

        @Override
        public void run() {
            try {
                if (awaited != null) {
                    awaited.join();
                }
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
            Agent.checkpoint();
        }
    }
}
