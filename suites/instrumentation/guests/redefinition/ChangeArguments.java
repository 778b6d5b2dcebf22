import agents.Keeper;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/** Makes the calls that its arguments name, each a route and a kind of batch with a space between. */
public final class ChangeArguments {
    static final class Target {
        static String word() {
            return "alpha";
        }
    }

    public static void main(String[] arguments) throws Exception {
        Report.fact("Redefine is supported", Keeper.agent(0).isRedefineClassesSupported());
        Report.fact("Retransform is supported", Keeper.agent(0).isRetransformClassesSupported());
        byte[] omega = ClassVersions.read("omega", Target.class.getName());
        if (Keeper.agent(0).isRetransformClassesSupported()) {
            Keeper.agent(0).addTransformer(new ClassVersions.Exchange(new byte[][] {omega}, Target.class), true);
        }
        for (String call : arguments) {
            String outcome = "accepted";
            try {
                call(Keeper.agent(0), call.split(" ")[0], batch(call.split(" ")[1]), omega);
            } catch (Exception refusal) {
                outcome = refusal.getClass().getSimpleName();
            }
            Report.fact(call, outcome + " " + Target.word());
        }
    }

    private static Class<?>[] batch(String kind) {
        switch (kind) {
            case "null":
                return null;
            case "empty":
                return new Class<?>[0];
            case "valid":
                return new Class<?>[] {Target.class};
            case "null-element":
                return new Class<?>[] {Target.class, null};
            case "primitive":
                return new Class<?>[] {Target.class, int.class};
            case "void":
                return new Class<?>[] {Target.class, void.class};
            case "primitive-array":
                return new Class<?>[] {Target.class, int[].class};
            case "array":
                return new Class<?>[] {Target.class, Target[].class};
            default:
                throw new AssertionError(kind);
        }
    }

    private static void call(Instrumentation instrumentation, String route, Class<?>[] batch, byte[] bytes)
            throws Exception {
        if (route.equals("Retransform")) {
            instrumentation.retransformClasses(batch);
            return;
        }
        ClassDefinition[] definitions = batch == null ? null : new ClassDefinition[batch.length];
        for (int i = 0; batch != null && i < batch.length; i++) {
            definitions[i] = batch[i] == null ? null : new ClassDefinition(batch[i], bytes);
        }
        instrumentation.redefineClasses(definitions);
    }
}
