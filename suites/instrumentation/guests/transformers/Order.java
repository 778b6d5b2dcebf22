package transformers;

import static agents.Keeper.agent;
import static agents.Marker.report;

import agents.Bytes;
import agents.Loader;
import agents.Marker;
import agents.Transformer;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/** Chains of transformers. Capital letters are those of the retransformation capable ones. */
public final class Order {
    private static final Instrumentation FIRST = agent(0);

    private Order() {}

    public static void oneAgent() throws Exception {
        FIRST.addTransformer(new Marker("A"), true);
        FIRST.addTransformer(new Marker("b"));
        FIRST.addTransformer(new Marker("C"), true);
        FIRST.addTransformer(new Marker("d"), false);
        FIRST.addTransformer(new Marker("e"));
        reportEachOccasion(FIRST);
    }

    public static void threeAgents() throws Exception {
        for (int index = 0; index < 3; index++) {
            agent(index).addTransformer(new Marker("ABC".substring(index, index + 1)), true);
            agent(index).addTransformer(new Marker("abc".substring(index, index + 1)));
        }
        reportEachOccasion(agent(1));
    }

    public static void laterAgentRegistersFirst() throws Exception {
        agent(1).addTransformer(new Marker("a"));
        FIRST.addTransformer(new Marker("b"));
        report("load", Loader.specimen());
    }

    /** For a case that has native transformers of its own. */
    public static void addOneOfEachKind() {
        FIRST.addTransformer(new Marker("J"), true);
        FIRST.addTransformer(new Marker("j"));
    }

    public static void noteCall(String letter) {
        Marker.noteCall(letter);
    }

    public static String callsAtLoadAndRetransformation() throws Exception {
        Class<?> type = Loader.specimen();
        String atLoad = Marker.takeCalls();
        FIRST.retransformClasses(type);
        return atLoad + " " + Marker.takeCalls();
    }

    static void reportEachOccasion(Instrumentation requester) throws Exception {
        Class<?> type = Loader.specimen();
        report("load", type);
        requester.retransformClasses(type);
        report("retransformation", type);
        requester.retransformClasses(type);
        report("second retransformation", type);
        redefine(requester, type);
        report("redefinition", type);
    }

    private static void redefine(Instrumentation requester, Class<?> type) throws Exception {
        requester.redefineClasses(new ClassDefinition(type, Bytes.marked(Bytes.specimen(), "+")));
    }

    public static void changingSet() throws Exception {
        Marker incapable = new Marker("a");
        Marker capable = new Marker("B");
        FIRST.addTransformer(incapable);
        Class<?> early = Loader.specimen();
        report("early load", early);
        FIRST.addTransformer(capable, true);
        Class<?> late = Loader.specimen();
        report("late load", late);
        FIRST.removeTransformer(incapable);
        FIRST.addTransformer(new Marker("c"));
        Marker other = new Marker("D");
        agent(1).addTransformer(other, true);
        for (Class<?> type : new Class<?>[] {early, late}) {
            FIRST.retransformClasses(type);
            report("with both", type);
        }
        FIRST.removeTransformer(capable);
        FIRST.retransformClasses(late);
        report("without the first", late);
        agent(1).removeTransformer(other);
        for (Class<?> type : new Class<?>[] {early, late}) {
            FIRST.retransformClasses(type);
            report("without either", type);
        }
    }

    public static void afterRedefinition() throws Exception {
        Marker atLoad = new Marker("a");
        FIRST.addTransformer(atLoad);
        FIRST.addTransformer(new Marker("C"), true);
        Class<?> type = Loader.specimen();
        report("load", type);
        FIRST.removeTransformer(atLoad);
        FIRST.addTransformer(new Marker("b"));
        redefine(FIRST, type);
        report("redefinition", type);
        FIRST.retransformClasses(type);
        report("retransformation", type);
    }

    /** The first agent only looks, so the second is the first to change the class. */
    public static void behindAnOnlooker() throws Exception {
        FIRST.addTransformer(new Transformer() {
            @Override
            protected byte[] change(byte[] file) {
                Report.fact("seen", "[" + Bytes.trail(file) + "]");
                return null;
            }
        }, true);
        Class<?> before = Loader.specimen();
        agent(1).addTransformer(new Marker("A"), true);
        Class<?> after = Loader.specimen();
        report("load", after);
        for (Class<?> type : new Class<?>[] {before, after, before, after}) {
            FIRST.retransformClasses(type);
            report("retransformation", type);
        }
    }
}
