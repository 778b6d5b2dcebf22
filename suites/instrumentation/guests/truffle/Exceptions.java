// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.EventBinding;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.graalvm.polyglot.Context;
import truffle.language.Tiny;
import truffle.language.TinyException;

/** Exceptions that a program or an instrument throws. */
final class Exceptions {
    private Exceptions() {}

    static void inGuest(Lab lab) {
        CallTarget uncaught = lab.parse("f{throw(1)} f()+2");
        CallTarget caught = lab.parse("try(f(),3)");
        lab.run("plain uncaught", uncaught);
        lab.run("plain caught", caught);
        lab.trace(Lab.EXPRESSIONS);
        lab.run("uncaught", uncaught);
        lab.run("caught", caught);
    }

    static void inInstrument(Lab lab) {
        CallTarget program = lab.parse("try(6+7,1)");
        RuntimeException refusal = new TinyException("refused");
        RuntimeException bug = new IllegalStateException("bug");
        lab.runWith("guest exception on entry", program, throwing(lab, "entry", refusal));
        lab.runWith("guest exception on return", program, throwing(lab, "return", refusal));
        for (String moment : List.of("creation", "entry", "return")) {
            lab.runWith(moment, program, throwing(lab, moment, bug));
        }
        lab.run("afterwards", program);
    }

    static void logged(Lab unused) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Lab lab = new Lab(Context.newBuilder(Tiny.ID)
                .allowExperimentalOptions(true)
                .option("engine.InstrumentExceptionsAreThrown", "false")
                .logHandler(log));
        CallTarget program = lab.parse("6+7");
        for (String moment : List.of("creation", "entry", "return")) {
            EventBinding<?> faulty = throwing(lab, moment, new IllegalStateException("bug at " + moment));
            EventBinding<?> witness = lab.trace(Lab.ADDITIONS);
            lab.runWith(moment, program, faulty);
            witness.dispose();
            Lab.fact(moment + " logged", log.toString().contains("bug at " + moment));
        }
        lab.context.close();
    }

    private static EventBinding<?> throwing(Lab lab, String moment, RuntimeException exception) {
        Consumer<String> reached = now -> {
            if (now.equals(moment)) {
                throw exception;
            }
        };
        return lab.instrumenter.attachExecutionEventFactory(Lab.ADDITIONS, place -> {
            reached.accept("creation");
            return new ExecutionEventNode() {
                @Override
                protected void onEnter(VirtualFrame frame) {
                    reached.accept("entry");
                }

                @Override
                protected void onReturnValue(VirtualFrame frame, Object value) {
                    reached.accept("return");
                }
            };
        });
    }
}
