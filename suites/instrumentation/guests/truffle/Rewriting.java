// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.instrumentation.EventBinding;

/** Trees that change while they are instrumented. */
final class Rewriting {
    private Rewriting() {}

    static void replacement(Lab lab) {
        CallTarget program = lab.parse("2147483647+1");
        EventBinding<?> binding = lab.instrumenter.attachExecutionEventFactory(
                Lab.ADDITIONS, Lab.EXPRESSIONS, new Tracer(lab).asFactory());
        reportForm(lab);
        lab.run("replacing", program);
        reportForm(lab);
        Lab.fact("wrapped", lab.wrapped());
        lab.runWith("replaced", program, binding);
        lab.run("disposed", program);
        reportForm(lab);
        Lab.fact("wrapped", lab.wrapped());
    }

    static void insertion(Lab lab) {
        CallTarget program = lab.parse("late(6+7)");
        lab.traceEntries(Lab.EXPRESSIONS);
        lab.instrumenter.attachLoadSourceSectionListener(
                Lab.ADDITIONS, event -> lab.note("loaded:" + Tracer.name(event.getNode())), true);
        Lab.fact("in the tree", lab.addition() != null);
        lab.run("inserting", program);
        Lab.fact("in the tree", lab.addition() != null);
        lab.run("inserted", program);
    }

    static void materialisation(Lab lab) {
        CallTarget program = lab.parse("x=6; x+7");
        lab.run("plain", program);
        reportForm(lab);
        lab.runWith("additions", program, lab.trace(Lab.ADDITIONS));
        reportForm(lab);
        lab.trace(Lab.EXPRESSIONS);
        lab.run("expressions", program);
        reportForm(lab);
        lab.run("parsed later", lab.parse("x=6; x+7"));
    }

    private static void reportForm(Lab lab) {
        Lab.fact("form", lab.addition().getClass().getSimpleName());
    }
}
