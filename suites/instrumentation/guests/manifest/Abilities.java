package manifest;

import agents.Attempt;
import agents.Bytes;
import agents.Keeper;
import agents.Loader;
import agents.Marker;
import class_path.Search;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/** Reports, for each agent in turn, what it says that it can do and what happens when it tries. */
public final class Abilities {
    private Abilities() {}

    public static void report() throws Exception {
        for (int index = 0; index < Keeper.count(); index++) {
            Instrumentation agent = Keeper.agent(index);
            Class<?> type = Loader.specimen();
            Marker marker = new Marker("x");
            answer(agent, "");
            Report.fact("isModifiableClass", agent.isModifiableClass(type));
            Attempt.effect("redefineClasses", () -> agent.redefineClasses(new ClassDefinition(type, Bytes.specimen())));
            Attempt.effect("retransformClasses", () -> agent.retransformClasses(type));
            Attempt.effect("addTransformer", () -> agent.addTransformer(marker, true));
            Report.fact("removeTransformer", agent.removeTransformer(marker));
            agent.addTransformer(marker, false);
            Report.fact("transforms at load", Marker.trail(Loader.specimen()).contains("x"));
            Attempt.effect("setNativeMethodPrefix", () -> agent.setNativeMethodPrefix(marker, "$"));
            agent.removeTransformer(marker);
            answer(agent, " afterwards");
        }
    }

    public static void reportAndFind() throws Exception {
        report();
        Search.find("agents.Specimen");
    }

    private static void answer(Instrumentation agent, String when) {
        Report.fact("isRedefineClassesSupported" + when, agent.isRedefineClassesSupported());
        Report.fact("isRetransformClassesSupported" + when, agent.isRetransformClassesSupported());
        Report.fact("isNativeMethodPrefixSupported" + when, agent.isNativeMethodPrefixSupported());
    }
}
