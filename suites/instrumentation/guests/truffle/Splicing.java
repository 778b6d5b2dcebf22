// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import com.oracle.truffle.api.instrumentation.ProbeNode;
import com.oracle.truffle.api.instrumentation.SourceSectionFilter;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.nodes.NodeUtil;
import java.util.Set;
import java.util.TreeSet;

/** Event nodes and listeners in a tree that runs undisturbed. */
final class Splicing {
    private Splicing() {}

    static void counter(Lab lab) {
        CallTarget program = lab.parse("6+7");
        Node addition = lab.addition();
        runAndInspect(lab, "plain", program);

        // Only a binding puts a probe on a node, so this one has a node that does nothing.
        lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, place -> new ExecutionEventNode() {});
        runAndInspect(lab, "probed", program);

        Set<String> offered = new TreeSet<>();
        EventBinding<?> declining = lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, place -> {
            offered.add(Tracer.name(place));
            return null;
        });
        runAndInspect(lab, "null factory", program);
        Lab.fact("offered", String.join(" ", offered));
        Lab.fact("null factory's node", lab.instrumenter.lookupExecutionEventNode(addition, declining));

        Counter counter = new Counter();
        EventBinding<?> counting = lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, counter);
        Lab.fact("count", counter.count);
        runAndInspect(lab, "counted", program);
        Lab.fact("count", counter.count);

        Node spliced = lab.instrumenter.lookupExecutionEventNode(addition, counting);
        Lab.fact("spliced", spliced.getClass().getSimpleName());
        ProbeNode probe = NodeUtil.findParent(spliced, ProbeNode.class);
        Lab.fact("under the wrapper", probe.getParent() == addition.getParent());
        Lab.fact("same addition", lab.addition() == addition);
    }

    private static void runAndInspect(Lab lab, String step, CallTarget program) {
        lab.run(step, program);
        Lab.fact(step + " wrapped", lab.wrapped());
    }

    static void trace(Lab lab) {
        CallTarget program = lab.parse("idle{9} f{2} x=1+f(); x");
        lab.run("plain", program);
        lab.runWith("listener", program, lab.trace(SourceSectionFilter.ANY));
        lab.instrumenter.attachExecutionEventFactory(SourceSectionFilter.ANY, new Tracer(lab).asFactory());
        lab.run("factory", program);
    }

    static void hot(Lab lab) {
        lab.parse("f{6+7} g{f()+f()+f()+f()+f()}");
        CallTarget program = lab.parse("g()+g()+g()+g()");
        Counter counter = new Counter();
        repeat(program, counter);
        EventBinding<?> binding = lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, counter);
        repeat(program, counter);
        binding.dispose();
        repeat(program, counter);
    }

    private static void repeat(CallTarget program, Counter counter) {
        long total = 0;
        for (int round = 0; round < 2000; round++) {
            total += (Integer) program.call();
        }
        Lab.fact("total", total);
        Lab.fact("count", counter.count);
    }
}
