// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.EventContext;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import com.oracle.truffle.api.instrumentation.Instrumenter;
import java.util.concurrent.atomic.AtomicReference;

/** Bindings that come and go while a tree is live. */
final class Bindings {
    private Bindings() {}

    static void betweenExecutions(Lab lab) {
        EventBinding<?> early = lab.trace(Lab.ADDITIONS);
        CallTarget program = lab.parse("6+7");
        lab.run("attached before parsing", program);
        Lab.fact("wrapped", lab.wrapped());
        Lab.fact("disposed of", early.isDisposed());
        early.dispose();
        Lab.fact("disposed of", early.isDisposed());
        lab.run("disposed", program);
        Lab.fact("wrapped", lab.wrapped());

        EventBinding<?> additions = lab.trace(Lab.ADDITIONS);
        lab.run("attached again", program);
        lab.traceEntries(Lab.EXPRESSIONS);
        additions.dispose();
        lab.run("exchanged", program);
        Lab.fact("wrapped", lab.wrapped());
    }

    static void duringExecution(Lab lab) {
        CallTarget program = lab.parse("f{1+2} g{pause(); 3} f(); g(); f(); 4");
        AtomicReference<EventBinding<?>> binding = new AtomicReference<>();
        lab.tiny.atPause(() -> binding.set(lab.traceEntries(Lab.EXPRESSIONS)));
        lab.run("attached", program);
        lab.tiny.atPause(() -> binding.get().dispose());
        lab.run("disposed", program);

        binding.set(lab.instrumenter.attachExecutionEventListener(Lab.EXPRESSIONS, new Tracer(lab) {
            @Override
            public void onEnter(EventContext place, VirtualFrame frame) {
                super.onEnter(place, frame);
                binding.get().dispose();
            }
        }));
        lab.run("disposed by itself", lab.parse("6+7"));
    }

    static void disposal(Lab lab) {
        CallTarget program = lab.parse("6+7");
        EventBinding<?> first = attachNotingDisposal(lab, "first");
        EventBinding<?> last = attachNotingDisposal(lab, "last");
        lab.run("attached", program);
        first.dispose();
        lab.report("before the next execution");
        lab.run("one left", program);
        last.dispose();
        lab.run("none left", program);
    }

    private static EventBinding<?> attachNotingDisposal(Lab lab, String name) {
        return lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, place -> new ExecutionEventNode() {
            @Override
            protected void onDispose(VirtualFrame frame) {
                lab.note(name);
            }
        });
    }

    static void order(Lab lab) {
        Instrumenter other = lab.instrument("second").getInstrumenter();
        CallTarget program = lab.parse("6+7");
        EventBinding<?> a = other.attachExecutionEventListener(Lab.ADDITIONS, new Tracer(lab, "a:"));
        lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, new Tracer(lab, "b:").asFactory());
        other.attachExecutionEventFactory(Lab.ADDITIONS, new Tracer(lab, "c:").asFactory());
        lab.run("abc", program);
        a.dispose();
        lab.run("bc", program);
        lab.instrumenter.attachExecutionEventListener(Lab.ADDITIONS, new Tracer(lab, "a:"));
        lab.run("bca", program);
        lab.run("throwing", lab.parse("6+throw(7)"));
    }
}
