// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import com.oracle.truffle.api.instrumentation.ProbeNode;
import com.oracle.truffle.api.instrumentation.SourceSectionFilter;
import com.oracle.truffle.api.instrumentation.StandardTags.CallTag;
import java.util.concurrent.atomic.AtomicBoolean;

/** Instruments that take nodes off the stack, to return early or to run them again. */
final class Unwinding {
    private static final SourceSectionFilter CALLS = Lab.tagged(CallTag.class);

    private Unwinding() {}

    static void earlyReturn(Lab lab) {
        lab.parse("f{pause(); 6} g{throw(1)}");
        lab.tiny.atPause(() -> lab.note("ran"));
        CallTarget program = lab.parse("f()+7");
        lab.runWith("on entry", program, unwindOnce(lab, CALLS, "entry", 100, null));
        lab.runWith("on return", program, unwindOnce(lab, CALLS, "return", 100, null));
        lab.runWith("on exception", lab.parse("g()+7"), unwindOnce(lab, CALLS, "exception", 100, null));
        lab.run("afterwards", program);

        EventBinding<?> caller = unwindOnce(lab, CALLS, "never", null, null);
        unwindOnce(lab, Lab.ADDITIONS, "entry", 100, caller);
        lab.trace(SourceSectionFilter.newBuilder().and(Lab.EXPRESSIONS).rootNameIs("h"::equals).build());
        lab.run("from inside", lab.parse("h{try(1+2,3)} h()"));
    }

    static void reenter(Lab lab) {
        Object again = ProbeNode.UNWIND_ACTION_REENTER;
        CallTarget program = lab.parse("x=x+1; x");
        lab.run("plain", program);
        lab.runWith("on return", program, unwindOnce(lab, Lab.STATEMENTS, "return", again, null));
        lab.runWith("on entry", program, unwindOnce(lab, Lab.STATEMENTS, "entry", again, null));

        lab.tiny.atPause(() -> lab.note("ran"));
        EventBinding<?> caller = unwindOnce(lab, CALLS, "never", null, null);
        unwindOnce(lab, Lab.ADDITIONS, "return", again, caller);
        lab.run("from inside", lab.parse("f{pause(); x=x+1} f()"));
    }

    /**
     * Unwinds at the first such moment, as far as a node of the target binding, or of this one if
     * that is null. The node there answers with the action.
     */
    private static EventBinding<?> unwindOnce(
            Lab lab, SourceSectionFilter filter, String moment, Object action, EventBinding<?> target) {
        AtomicBoolean done = new AtomicBoolean();
        return lab.instrumenter.attachExecutionEventFactory(filter, place -> new ExecutionEventNode() {
            private void reached(String now) {
                if (now.equals(moment) && !done.getAndSet(true)) {
                    throw place.createUnwind(action, target);
                }
            }

            @Override
            protected void onEnter(VirtualFrame frame) {
                reached("entry");
            }

            @Override
            protected void onReturnValue(VirtualFrame frame, Object value) {
                reached("return");
            }

            @Override
            protected void onReturnExceptional(VirtualFrame frame, Throwable thrown) {
                reached("exception");
            }

            @Override
            protected Object onUnwind(VirtualFrame frame, Object info) {
                lab.note("unwound:" + Tracer.name(place));
                return info;
            }
        });
    }
}
