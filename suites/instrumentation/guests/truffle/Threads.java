// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.TruffleContext;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.ThreadsActivationListener;
import com.oracle.truffle.api.instrumentation.ThreadsListener;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;

/** Programs on more than one thread. */
final class Threads {
    private static final int WORKERS = 4;
    private static final int ROUNDS = 150;

    private Threads() {}

    static void racing(Lab lab) throws InterruptedException {
        CallTarget program = lab.parse("f{6+7} f()+pause()+f()");
        Counter steady = new Counter();
        lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, steady);
        // Each change to the bindings starts while all workers are inside the tree.
        Phaser inside = new Phaser(WORKERS + 1);
        lab.tiny.atPause(inside::arriveAndAwaitAdvance);
        AtomicLong total = new AtomicLong();
        List<Thread> workers = new ArrayList<>();
        for (int index = 0; index < WORKERS; index++) {
            workers.add(lab.worker(() -> {
                for (int round = 0; round < ROUNDS; round++) {
                    total.addAndGet((Integer) program.call());
                }
            }));
        }
        workers.forEach(Thread::start);
        Counter passing = new Counter();
        for (int round = 0; round < ROUNDS; round += 3) {
            inside.arriveAndAwaitAdvance();
            EventBinding<?> binding = lab.instrumenter.attachExecutionEventFactory(Lab.EXPRESSIONS, passing);
            inside.arriveAndAwaitAdvance();
            inside.arriveAndAwaitAdvance();
            binding.dispose();
        }
        for (Thread worker : workers) {
            worker.join();
        }
        Lab.fact("total", total);
        Lab.fact("steady", steady.count);
        Lab.fact("passing", passing.count);
    }

    static void listeners(Lab lab) throws InterruptedException {
        CallTarget program = lab.parse("6+7");
        lab.instrumenter.attachThreadsListener(new ThreadsListener() {
            @Override
            public void onThreadInitialized(TruffleContext context, Thread thread) {
                lab.note("initialized:" + thread.getName());
            }

            @Override
            public void onThreadDisposed(TruffleContext context, Thread thread) {
                lab.note("disposed:" + thread.getName());
            }
        }, true);
        lab.report("attached");
        Thread worker = lab.worker(() -> lab.run("on the worker", program));
        worker.start();
        worker.join();

        ThreadsActivationListener listener = new ThreadsActivationListener() {
            @Override
            public void onEnterThread(TruffleContext context) {
                lab.note("entered:" + Thread.currentThread().getName());
            }

            @Override
            public void onLeaveThread(TruffleContext context) {
                lab.note("left:" + Thread.currentThread().getName());
            }
        };
        EventBinding<?> activation = lab.instrumenter.attachThreadsActivationListener(listener);
        lab.context.leave();
        lab.report("left");
        lab.context.enter();
        lab.report("entered");
        activation.dispose();
        lab.context.close();
        lab.report("closed");
        // Truffle refers to threads weakly, and cannot name one that has been collected.
        Reference.reachabilityFence(worker);
    }
}
