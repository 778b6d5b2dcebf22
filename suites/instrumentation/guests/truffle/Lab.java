// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.RootCallTarget;
import com.oracle.truffle.api.Truffle;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import com.oracle.truffle.api.instrumentation.ExecutionEventNodeFactory;
import com.oracle.truffle.api.instrumentation.InstrumentableNode;
import com.oracle.truffle.api.instrumentation.Instrumenter;
import com.oracle.truffle.api.instrumentation.SourceSectionFilter;
import com.oracle.truffle.api.instrumentation.StandardTags.ExpressionTag;
import com.oracle.truffle.api.instrumentation.StandardTags.StatementTag;
import com.oracle.truffle.api.instrumentation.TruffleInstrument;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.nodes.NodeUtil;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import conform.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import org.graalvm.polyglot.Context;
import truffle.language.Addition;
import truffle.language.AdditionTag;
import truffle.language.Tiny;
import truffle.language.TinyContext;

/** A context of the language, in which scenarios run programs and report what instruments saw. */
public final class Lab {
    static final SourceSectionFilter ADDITIONS = tagged(AdditionTag.class);
    static final SourceSectionFilter EXPRESSIONS = tagged(ExpressionTag.class);
    static final SourceSectionFilter STATEMENTS = tagged(StatementTag.class);

    private static String scenario;

    final Context context;
    final TinyContext tiny;
    final TruffleInstrument.Env env;
    final Instrumenter instrumenter;
    RootNode lastProgram;
    private final List<String> events = new ArrayList<>();

    /** Enters the new context on this thread. */
    Lab(Context.Builder builder) {
        context = builder.build();
        context.initialize(Tiny.ID);
        context.enter();
        tiny = TinyContext.of(null);
        env = instrument("first");
        instrumenter = env.getInstrumenter();
    }

    /** Takes scenarios, each a static method in this package, and gives each an engine of its own. */
    public static void main(String[] scenarios) throws Throwable {
        String refusal = Refusal.find();
        if (refusal != null) {
            Report.fact("refusal", refusal.replaceAll("\\s+", " "));
            return;
        }
        Report.fact("runtime", Truffle.getRuntime().getName() + " " + version());
        if (Boolean.getBoolean("tiny.counts")) {
            Class.forName("truffle.Compiled").getDeclaredMethod("countCompilations").invoke(null);
        }
        for (String name : scenarios) {
            scenario = name;
            String[] parts = name.split("\\.");
            Lab lab = new Lab(Context.newBuilder(Tiny.ID));
            try {
                Class.forName("truffle." + parts[0]).getDeclaredMethod(parts[1], Lab.class).invoke(null, lab);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
            lab.context.close();
        }
    }

    /** Outside GraalVM, {@code Engine.getVersion} says only "Development Build". */
    private static String version() throws IOException {
        try (var file = Truffle.class.getResourceAsStream("/META-INF/graalvm/org.graalvm.truffle/version")) {
            return new String(file.readAllBytes(), "UTF-8").trim();
        }
    }

    static void fact(String key, Object value) {
        Report.fact(scenario + ": " + key, value);
    }

    static SourceSectionFilter tagged(Class<?>... tags) {
        return SourceSectionFilter.newBuilder().tagIs(tags).build();
    }

    static Source.LiteralBuilder source(String name, String text) {
        return Source.newBuilder(Tiny.ID, text, name).cached(false);
    }

    TruffleInstrument.Env instrument(String id) {
        return context.getEngine().getInstruments().get(id).lookup(TruffleInstrument.Env.class);
    }

    CallTarget parse(String text) {
        return parse(source("program", text));
    }

    /** Makes a new tree, which each call of the result runs. */
    CallTarget parse(Source.LiteralBuilder source) {
        try {
            RootCallTarget program = (RootCallTarget) env.parse(source.build());
            lastProgram = program.getRootNode();
            return program;
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** A thread that is inside the context while it runs. */
    Thread worker(Runnable work) {
        return new Thread(() -> {
            context.enter();
            work.run();
            context.leave();
        }, "worker");
    }

    /** The first addition in the program that was parsed last. */
    Node addition() {
        return NodeUtil.findFirstNodeInstance(lastProgram, Addition.class);
    }

    /** The nodes of the program that was parsed last which are the delegates of wrappers. */
    String wrapped() {
        List<String> names = new ArrayList<>();
        for (var wrapper : NodeUtil.findAllNodeInstances(lastProgram, InstrumentableNode.WrapperNode.class)) {
            names.add(Tracer.name(wrapper.getDelegateNode()));
        }
        return String.join(" ", names);
    }

    EventBinding<?> trace(SourceSectionFilter filter) {
        return instrumenter.attachExecutionEventListener(filter, new Tracer(this));
    }

    /** Notes only which nodes are entered. */
    EventBinding<?> traceEntries(SourceSectionFilter filter) {
        return instrumenter.attachExecutionEventFactory(filter, entries());
    }

    ExecutionEventNodeFactory entries() {
        return place -> new ExecutionEventNode() {
            @Override
            protected void onEnter(VirtualFrame frame) {
                note(Tracer.name(place));
            }
        };
    }

    @TruffleBoundary
    synchronized void note(String event) {
        events.add(event);
    }

    /** Reports the events since the last report. */
    synchronized void report(String step) {
        fact(step + " events", String.join(" ", events));
        events.clear();
    }

    /** Reports the program's value or exception, and the events. */
    void run(String step, CallTarget program) {
        try {
            fact(step, program.call());
        } catch (RuntimeException thrown) {
            fact(step, thrown.getClass().getSimpleName() + " " + thrown.getMessage());
        }
        report(step);
    }

    /** Runs the program with a binding that is disposed of afterwards. */
    void runWith(String step, CallTarget program, EventBinding<?> binding) {
        run(step, program);
        binding.dispose();
    }
}
