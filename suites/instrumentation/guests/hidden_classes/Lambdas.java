package hidden_classes;

import static agents.Keeper.agent;

import agents.Attempt;
import agents.Marker;
import conform.Report;
import java.util.function.Supplier;
import queries.Classes;

/** Transforms lambdas, and the class that has their bodies. */
public final class Lambdas {
    static final class Host {
        static Supplier<String> plain() {
            return () -> "trail:";
        }

        static Supplier<String> capturing(String end) {
            return () -> "trail:".concat(end);
        }

        static Supplier<String> reference() {
            return Host::text;
        }

        private static String text() {
            return "trail:";
        }
    }

    private Lambdas() {}

    public static void retransformHost() throws Exception {
        Supplier<String> plain = Host.plain();
        Supplier<String> capturing = Host.capturing("");
        Report.fact("before", plain.get() + " " + capturing.get());
        for (String letter : new String[] {"A", "B"}) {
            agent(0).addTransformer(new Marker(letter, "hidden_classes/Lambdas$Host"), true);
            agent(0).retransformClasses(Host.class);
            Report.fact("old objects", plain.get() + " " + capturing.get());
            Report.fact("new objects", Host.capturing("").get() + " " + Host.reference().get());
        }
    }

    public static void retransformLambda() {
        Supplier<String> lambda = Host.capturing("old");
        Class<?> type = lambda.getClass();
        Report.fact("listed", Classes.count(agent(0).getAllLoadedClasses(), type.getName()));
        Report.fact("modifiable", agent(0).isModifiableClass(type));
        agent(0).addTransformer(new Marker(""), true);
        Attempt.effect("retransformed", () -> agent(0).retransformClasses(type));
        Attempt.value("result", () -> lambda.get() + " " + Host.capturing("new").get());
    }
}
