// requires: jdk >= 15
package hidden_classes;

import static agents.Keeper.agent;

import agents.Attempt;
import agents.Bytes;
import agents.Marker;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.reflect.Array;
import queries.Classes;

/** Defines hidden copies of the specimen: a weak one, a strong one and a nestmate. */
public final class Hidden {
    private static final String NAME = "hidden_classes.Secret";

    private Hidden() {}

    private static Class<?>[] define() throws Exception {
        ClassOption[][] options = {{}, {ClassOption.STRONG}, {ClassOption.NESTMATE}};
        Class<?>[] types = new Class<?>[options.length];
        for (int index = 0; index < types.length; index++) {
            types[index] = MethodHandles.lookup()
                    .defineHiddenClass(Bytes.specimen(NAME), true, options[index]).lookupClass();
        }
        return types;
    }

    public static void modifyAndList() throws Exception {
        agent(0).addTransformer(new Marker("A", "hidden_classes/Secret"), true);
        Class<?> ordinary = MethodHandles.lookup().defineClass(Bytes.specimen(NAME));
        Marker.report("ordinary", ordinary);
        for (Class<?> type : define()) {
            Report.fact("modifiable", agent(0).isModifiableClass(type));
            Attempt.effect("retransformed", () -> agent(0).retransformClasses(type));
            Attempt.effect("redefined",
                    () -> agent(0).redefineClasses(new ClassDefinition(type, Bytes.specimen(NAME))));
            Report.fact("trail", "[" + Marker.trail(type) + "]");
            for (Class<?> listed : new Class<?>[] {type, Array.newInstance(type, 0).getClass()}) {
                String key = listed.isArray() ? "array " : "class ";
                Report.fact(key + "loaded", Classes.count(agent(0).getAllLoadedClasses(), listed.getName()));
                Report.fact(key + "initiated",
                        Classes.count(agent(0).getInitiatedClasses(type.getClassLoader()), listed.getName()));
            }
        }
    }
}
