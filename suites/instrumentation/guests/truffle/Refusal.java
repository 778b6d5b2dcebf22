// requires: truffle
package truffle;

import com.oracle.truffle.api.Truffle;
import com.oracle.truffle.api.TruffleRuntime;
import com.oracle.truffle.api.impl.DefaultTruffleRuntime;
import java.util.List;
import org.graalvm.polyglot.Context;
import truffle.language.Tiny;

/** Finds out whether Truffle and its compiler are willing to run on this JVM. */
final class Refusal {
    /** What they throw for a version, a platform or an option that they do not support. */
    private static final List<String> REFUSALS = List.of(
            "java.lang.IllegalCallerException",
            "java.lang.IllegalStateException",
            "java.lang.InternalError",
            "java.lang.UnsatisfiedLinkError",
            "java.lang.UnsupportedOperationException",
            "jdk.graal.compiler.debug.GraalError",
            "jdk.vm.ci.common.JVMCIError");

    private Refusal() {}

    /** Their reason, or null if they run. No instrument has a part in this. */
    static String find() throws Throwable {
        try {
            TruffleRuntime runtime = Truffle.getRuntime();
            boolean compiles = Boolean.getBoolean("tiny.compiles");
            if (compiles && runtime instanceof DefaultTruffleRuntime fallback) {
                return String.valueOf(fallback.getFallbackReason());
            }
            try (Context context = Context.create(Tiny.ID)) {
                context.initialize(Tiny.ID);
                if (compiles) {
                    Class.forName("truffle.Compiled").getDeclaredMethod("startCompiler", Context.class).invoke(null, context);
                }
            }
            return null;
        } catch (Throwable thrown) {
            Throwable cause = thrown;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            if (REFUSALS.contains(cause.getClass().getName())) {
                return cause.toString();
            }
            throw thrown;
        }
    }
}
