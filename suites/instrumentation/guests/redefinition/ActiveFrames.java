import conform.Report;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Keeps frames of two old versions on its own stack, and one on another thread's. */
public final class ActiveFrames {
    private static final Semaphore ARRIVED = new Semaphore(0);
    private static final Semaphore RELEASED = new Semaphore(0);

    static final class Target {
        /** Nothing after the pause has run or been resolved before it. */
        static void frame(String name) throws Exception {
            long local = 1L << 40;
            try {
                pause(name);
                Report.fact(name, "constant alpha");
                Report.fact(name, "call " + word());
                Supplier<String> lambda = () -> "alpha";
                Report.fact(name, "lambda " + lambda.get());
                throw new IllegalStateException();
            } catch (IllegalStateException expected) {
                Report.fact(name, "handler alpha " + (local >> 40));
            }
        }

        static String word() {
            return "alpha";
        }
    }

    static void pause(String name) throws Exception {
        if (name.equals("other thread")) {
            ARRIVED.release();
            RELEASED.acquire();
        } else if (name.equals("outer")) {
            ClassVersions.install("Redefine", "omega", Target.class);
            Target.frame("middle");
        } else if (name.equals("middle")) {
            ClassVersions.install("Retransform", "gamma", Target.class);
            // A collection may free the old versions that it takes to be unused.
            System.gc();
            Target.frame("inner");
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread other = new Thread() {
            @Override
            public void run() {
                try {
                    Target.frame("other thread");
                } catch (Exception thrown) {
                    throw new AssertionError(thrown);
                }
            }
        };
        other.start();
        ARRIVED.acquire();
        Target.frame("outer");
        System.gc();
        RELEASED.release();
        other.join();
    }
}
