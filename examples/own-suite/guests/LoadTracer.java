import conform.Report;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** Names each loaded class whose name starts with the agent's option. */
public final class LoadTracer implements ClassFileTransformer {
    private final String prefix;

    private LoadTracer(String prefix) {
        this.prefix = prefix;
    }

    public static void premain(String option, Instrumentation instrumentation) {
        instrumentation.addTransformer(new LoadTracer(option));
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name != null && name.startsWith(prefix)) {
            Report.fact("loaded", name);
        }
        return null;
    }
}
