// requires: truffle & library.truffle_runtime
package truffle;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.EventContext;
import com.oracle.truffle.api.instrumentation.ExecutionEventListener;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.compiler.TruffleCompilerListener.CompilationResultInfo;
import com.oracle.truffle.compiler.TruffleCompilerListener.GraphInfo;
import com.oracle.truffle.runtime.AbstractCompilationTask;
import com.oracle.truffle.runtime.OptimizedCallTarget;
import com.oracle.truffle.runtime.OptimizedTruffleRuntime;
import com.oracle.truffle.runtime.OptimizedTruffleRuntimeListener;
import conform.Report;
import java.util.concurrent.atomic.AtomicLong;
import org.graalvm.polyglot.Context;

/** Instruments that come and go while the program is partially evaluated and compiled. */
final class Compiled {
    /** Four additions, whose sum is 26 in the interpreter and 27 in compiled code. */
    private static final String PROGRAM = "f{6+7} f()+f()+compiled()";
    private static final int COMPILED_SUM = 27;
    private static final int COMPILED_CALLS = 50;
    private static final int MOST_CALLS = 100_000;

    private Compiled() {}

    /** Graal starts, or refuses to, at the first compilation. */
    static void startCompiler(Context context) {
        context.enter();
        OptimizedCallTarget constant = (OptimizedCallTarget) RootNode.createConstantNode(0).getCallTarget();
        constant.call();
        constant.compile(true);
        context.leave();
    }

    /** For the condition, which counts the call targets that were compiled. */
    static void countCompilations() {
        AtomicLong count = new AtomicLong();
        OptimizedTruffleRuntime.getRuntime().addListener(new OptimizedTruffleRuntimeListener() {
            @Override
            public void onCompilationSuccess(
                    OptimizedCallTarget target, AbstractCompilationTask task, GraphInfo graph, CompilationResultInfo result) {
                Report.did("truffle-compiler", count.incrementAndGet());
            }
        });
    }

    static void bindings(Lab lab) {
        OptimizedCallTarget program = (OptimizedCallTarget) lab.parse(PROGRAM);
        Entries listener = new Entries();
        Entries node = new Entries();
        heat("plain", program, listener, node);
        EventBinding<?> listening = lab.instrumenter.attachExecutionEventListener(Lab.ADDITIONS, listener);
        heat("attached", program, listener, node);
        EventBinding<?> spliced = lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, place -> node.asNode());
        heat("spliced", program, listener, node);
        listening.dispose();
        heat("one disposed", program, listener, node);
        spliced.dispose();
        heat("both disposed", program, listener, node);
    }

    static void activation(Lab lab) {
        OptimizedCallTarget program = (OptimizedCallTarget) lab.parse("f{6+7} x=compiled(); f(); pause(); f(); f(); 26+x");
        Entries listener = new Entries();
        heat("plain", program, listener, new Entries());
        lab.tiny.atPause(() -> lab.instrumenter.attachExecutionEventListener(Lab.ADDITIONS, listener));
        Lab.fact("result", program.call());
        Lab.fact("entries", listener.all);
    }

    /** Calls the program until it has run compiled often enough. */
    private static void heat(String step, OptimizedCallTarget program, Entries listener, Entries node) {
        Lab.fact(step + " valid before", program.isValid());
        int calls = 0;
        int compiledCalls = 0;
        long total = 0;
        for (; compiledCalls < COMPILED_CALLS && calls < MOST_CALLS; calls++) {
            int sum = (Integer) program.call();
            compiledCalls += sum == COMPILED_SUM ? 1 : 0;
            total += sum;
        }
        Lab.fact(step + " valid after", program.isValid());
        Lab.fact(step + " calls", calls);
        Lab.fact(step + " compiled calls", compiledCalls);
        Lab.fact(step + " total", total);
        listener.report(step + " listener");
        node.report(step + " node");
    }

    /** Counts without a boundary, so that it becomes a part of the compiled code. */
    private static final class Entries implements ExecutionEventListener {
        long all;
        long compiled;

        @Override
        public void onEnter(EventContext place, VirtualFrame frame) {
            all++;
            compiled += CompilerDirectives.inCompiledCode() ? 1 : 0;
        }

        @Override
        public void onReturnValue(EventContext place, VirtualFrame frame, Object value) {}

        @Override
        public void onReturnExceptional(EventContext place, VirtualFrame frame, Throwable thrown) {}

        ExecutionEventNode asNode() {
            return new ExecutionEventNode() {
                @Override
                protected void onEnter(VirtualFrame frame) {
                    Entries.this.onEnter(null, frame);
                }
            };
        }

        void report(String name) {
            Lab.fact(name, all);
            Lab.fact(name + " compiled", compiled);
            all = 0;
            compiled = 0;
        }
    }
}
