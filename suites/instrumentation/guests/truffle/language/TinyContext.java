// requires: truffle
package truffle.language;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.instrumentation.AllocationReporter;
import com.oracle.truffle.api.nodes.Node;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;

/** The state that the programs of one context share. */
public final class TinyContext {
    private static final TruffleLanguage.ContextReference<TinyContext> CURRENT =
            TruffleLanguage.ContextReference.create(Tiny.class);

    final Map<String, CallTarget> functions = new HashMap<>();
    final AllocationReporter allocations;
    final PrintStream out;
    final PrintStream err;
    Builtins.Buffer buffer;
    Runnable atPause = () -> {};

    TinyContext(TruffleLanguage.Env env) {
        allocations = env.lookup(AllocationReporter.class);
        out = new PrintStream(env.out(), true);
        err = new PrintStream(env.err(), true);
    }

    /** The context that this thread has entered. The node may be null. */
    public static TinyContext of(Node node) {
        return CURRENT.get(node);
    }

    public boolean reportsAllocations() {
        return allocations.isActive();
    }

    /** Sets what {@code pause()} does. */
    public void atPause(Runnable action) {
        atPause = action;
    }
}
