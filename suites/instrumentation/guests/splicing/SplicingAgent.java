import conform.Report;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;

/** Its option picks the transformer: "none", "null" or "counter". */
public final class SplicingAgent implements ClassFileTransformer {
    private static Instrumentation instrumentation;
    private static String mode;

    public static void premain(String option, Instrumentation given) {
        mode = option;
        instrumentation = given;
    }

    static void addTransformer() {
        if (!mode.equals("none")) {
            instrumentation.addTransformer(new SplicingAgent(), true);
        }
    }

    static void retransform(Class<?> type) throws UnmodifiableClassException {
        instrumentation.retransformClasses(type);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (!"Addition$Adder".equals(name)) {
            return null;
        }
        Report.fact("offered", redefined == null ? "Load" : "Retransform");
        try {
            return mode.equals("null") ? null : ClassVersions.read("counter", name);
        } catch (Throwable thrown) {
            // The JVM would swallow it.
            Report.error("the transformer threw " + thrown);
            return null;
        }
    }
}
