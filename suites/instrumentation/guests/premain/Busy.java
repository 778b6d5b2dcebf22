package premain;

import agents.Marker;
import conform.Report;
import java.lang.instrument.Instrumentation;
import transformers.Witness;

/** An agent that does what a program might do. Its option says what. */
public final class Busy {
    private static Witness witness;

    private Busy() {}

    public static void premain(String option, Instrumentation given) throws Exception {
        if (option.equals("exit")) {
            Runtime.getRuntime().addShutdownHook(new Thread() {
                @Override
                public void run() {
                    Report.fact("shutdown hook", "finished");
                }
            });
            System.exit(42);
        }
        witness = new Witness();
        given.addTransformer(witness);
        Thread main = Thread.currentThread();
        Thread loading = new Thread() {
            @Override
            public void run() {
                given.addTransformer(new Marker("t"));
                Report.fact("step", "thread " + new agents.Specimen());
            }
        };
        loading.start();
        loading.join();
        new Thread() {
            @Override
            public void run() {
                try {
                    main.join();
                } catch (InterruptedException unexpected) {
                    throw new IllegalStateException(unexpected);
                }
                Report.fact("step", "thread outlived the program");
            }
        }.start();
    }

    public static void main(String[] arguments) {
        Report.fact("step", "program");
        Report.fact("calls for the main class", witness.take("conform.Main").size());
        Report.fact("calls for the next agent", witness.take("premain.Echo").size());
    }
}
