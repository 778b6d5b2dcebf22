package transformers;

import static agents.Keeper.agent;
import static agents.Marker.report;

import agents.Loader;
import agents.Marker;
import conform.Report;
import java.lang.instrument.Instrumentation;

/** Takes transformers away again. */
public final class Removal {
    private static final Instrumentation AGENT = agent(0);

    private Removal() {}

    public static void duplicates() throws Exception {
        for (boolean capable : new boolean[] {false, true}) {
            Marker twice = new Marker("x");
            Marker once = new Marker("y");
            Report.fact("unknown removed", AGENT.removeTransformer(twice));
            AGENT.addTransformer(twice, capable);
            AGENT.addTransformer(once, capable);
            AGENT.addTransformer(twice, capable);
            Report.fact("removed by another agent", agent(1).removeTransformer(twice));
            report("all", Loader.specimen());
            remove("first removal", twice);
            remove("second removal", twice);
            remove("third removal", twice);
            remove("last removal", once);
            AGENT.addTransformer(once, capable);
            report("added again", Loader.specimen());
            AGENT.removeTransformer(once);
        }
        lastOfOneKind();
    }

    private static void remove(String key, Marker marker) throws Exception {
        Report.fact(key + " found", AGENT.removeTransformer(marker));
        report(key, Loader.specimen());
    }

    private static void lastOfOneKind() throws Exception {
        Marker incapable = new Marker("a");
        Marker capable = new Marker("B");
        agent(1).addTransformer(new Marker("c"));
        AGENT.addTransformer(incapable);
        AGENT.addTransformer(capable, true);
        remove("without the incapable", incapable);
        AGENT.addTransformer(incapable);
        remove("without the capable", capable);
        remove("without either", incapable);
    }

    public static void addedAsBothKinds() throws Exception {
        for (boolean capableLast : new boolean[] {false, true}) {
            Marker both = new Marker("x");
            AGENT.addTransformer(both, !capableLast);
            AGENT.addTransformer(both, capableLast);
            AGENT.removeTransformer(both);
            Class<?> type = Loader.specimen();
            report("load", type);
            AGENT.retransformClasses(type);
            report(capableLast ? "added last as capable" : "added last as incapable", type);
            AGENT.removeTransformer(both);
        }
    }

    public static void fromWithin() throws Exception {
        for (boolean capable : new boolean[] {false, true}) {
            Marker before = new Marker("a");
            Marker after = new Marker("c");
            Marker successor = new Marker("d");
            AGENT.addTransformer(before, capable);
            AGENT.addTransformer(new Marker("b") {
                @Override
                protected byte[] change(byte[] file) {
                    Report.fact("removed", AGENT.removeTransformer(before) & AGENT.removeTransformer(this));
                    AGENT.addTransformer(successor, capable);
                    return super.change(file);
                }
            }, capable);
            AGENT.addTransformer(after, capable);
            Report.fact("during", Marker.trail(Loader.specimen()));
            Report.fact("afterwards", Marker.trail(Loader.specimen()));
            AGENT.removeTransformer(after);
            AGENT.removeTransformer(successor);
        }
    }
}
