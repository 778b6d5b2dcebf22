// requires: truffle
package truffle;

import com.oracle.truffle.api.TruffleContext;
import com.oracle.truffle.api.instrumentation.ContextsListener;
import com.oracle.truffle.api.nodes.LanguageInfo;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.graalvm.polyglot.Context;
import truffle.language.Tiny;

/** Listeners for what surrounds a program: its context and its output. */
final class Surroundings {
    private Surroundings() {}

    static void contexts(Lab lab) {
        ContextsListener listener = new ContextsListener() {
            private void noteOf(LanguageInfo language, String event) {
                if (language.getId().equals(Tiny.ID)) {
                    lab.note("tiny:" + event);
                }
            }

            @Override
            public void onContextCreated(TruffleContext context) {
                lab.note("created");
            }

            @Override
            public void onLanguageContextCreated(TruffleContext context, LanguageInfo language) {
                noteOf(language, "created");
            }

            @Override
            public void onLanguageContextInitialized(TruffleContext context, LanguageInfo language) {
                noteOf(language, "initialized");
            }

            @Override
            public void onLanguageContextFinalized(TruffleContext context, LanguageInfo language) {
                noteOf(language, "finalized");
            }

            @Override
            public void onLanguageContextDisposed(TruffleContext context, LanguageInfo language) {
                noteOf(language, "disposed");
            }

            @Override
            public void onContextClosed(TruffleContext context) {
                lab.note("closed");
            }
        };
        lab.instrumenter.attachContextsListener(listener, false).dispose();
        lab.report("without active contexts");
        lab.instrumenter.attachContextsListener(listener, true);
        lab.report("with active contexts");
        lab.run("executed", lab.parse("6+7"));
        lab.context.close();
        lab.report("closed");
    }

    static void output(Lab unused) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Lab lab = new Lab(Context.newBuilder(Tiny.ID).out(out).err(err));
        lab.parse("print(1)+warn(2)").call();
        var outCopy = lab.instrumenter.attachOutConsumer(new ByteArrayOutputStream());
        var errCopy = lab.instrumenter.attachErrConsumer(new ByteArrayOutputStream());
        lab.run("attached", lab.parse("print(3)+warn(4)"));
        new PrintStream(lab.instrument("second").out(), true).print(5);
        outCopy.dispose();
        errCopy.dispose();
        lab.parse("print(6)+warn(7)").call();
        Lab.fact("out", out);
        Lab.fact("err", err);
        Lab.fact("copy of out", outCopy.getElement());
        Lab.fact("copy of err", errCopy.getElement());
        lab.context.close();
    }
}
