package transformers;

import static agents.Keeper.agent;

import agents.Bytes;
import agents.Loader;
import agents.Marker;
import agents.Transformer;
import conform.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;

/** Loads classes on several threads at once. */
public final class Threads {
    private static final int THREADS = 4;
    private static final int ROUNDS = 25;

    private Threads() {}

    /** In each round, all threads are inside the transformer together. */
    public static void meetInTheTransformer() throws Exception {
        Phaser meeting = new Phaser(THREADS);
        agent(0).addTransformer(new Transformer() {
            @Override
            protected byte[] change(byte[] file) {
                meeting.arriveAndAwaitAdvance();
                return Bytes.marked(file, "m");
            }
        });
        agent(0).addTransformer(new Marker("A"), true);
        loadInParallel(Executors.newFixedThreadPool(THREADS));
    }

    public static void whileOthersComeAndGo() throws Exception {
        Transformer idle = new Marker("", "no such class");
        agent(0).addTransformer(idle);
        agent(0).addTransformer(new Marker("m"));
        agent(0).addTransformer(new Marker("A"), true);
        Thread churn = new Thread() {
            @Override
            public void run() {
                for (boolean capable = true; !isInterrupted(); capable = !capable) {
                    agent(0).removeTransformer(idle);
                    agent(0).addTransformer(idle, capable);
                    Thread.yield();
                }
            }
        };
        churn.start();
        loadInParallel(Executors.newFixedThreadPool(THREADS));
        churn.interrupt();
    }

    public static void onVirtualThreads() throws Exception {
        agent(0).addTransformer(new Marker("m") {
            @Override
            protected byte[] change(byte[] file) {
                Thread.yield();
                return super.change(file);
            }
        });
        agent(0).addTransformer(new Marker("A"), true);
        loadInParallel((ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
    }

    /** Reports the trail of each class, which starts as the class's number. */
    private static void loadInParallel(ExecutorService threads) throws Exception {
        Loader shared = new Loader();
        List<Callable<Class<?>>> loads = new ArrayList<>();
        for (int number = 0; number < THREADS * ROUNDS; number++) {
            String name = "agents.Specimen" + number;
            byte[] file = Bytes.marked(Bytes.specimen(name), String.valueOf(number));
            loads.add(new Callable<Class<?>>() {
                @Override
                public Class<?> call() {
                    return shared.define(name, file);
                }
            });
        }
        for (Future<Class<?>> loaded : threads.invokeAll(loads)) {
            Report.fact("trail", Marker.trail(loaded.get()));
        }
        threads.shutdown();
    }
}
