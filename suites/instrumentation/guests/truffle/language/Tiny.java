// requires: truffle
package truffle.language;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.ProvidedTags;
import com.oracle.truffle.api.instrumentation.StandardTags.CallTag;
import com.oracle.truffle.api.instrumentation.StandardTags.ExpressionTag;
import com.oracle.truffle.api.instrumentation.StandardTags.RootTag;
import com.oracle.truffle.api.instrumentation.StandardTags.StatementTag;
import com.oracle.truffle.api.nodes.ExecutableNode;

/** A language of sums, just large enough to be instrumented. {@link Parser} has its grammar. */
@TruffleLanguage.Registration(
        id = Tiny.ID,
        name = "Tiny",
        defaultMimeType = Tiny.PROGRAM,
        characterMimeTypes = {Tiny.PROGRAM, Tiny.LIBRARY})
@ProvidedTags({RootTag.class, StatementTag.class, ExpressionTag.class, CallTag.class, AdditionTag.class})
public final class Tiny extends TruffleLanguage<TinyContext> {
    public static final String ID = "tiny";
    public static final String PROGRAM = "text/x-tiny";
    public static final String LIBRARY = "text/x-tiny-library";

    @Override
    protected TinyContext createContext(Env env) {
        return new TinyContext(env);
    }

    @Override
    protected CallTarget parse(ParsingRequest request) {
        return new Parser(this, request.getSource()).program().getCallTarget();
    }

    @Override
    protected ExecutableNode parse(InlineParsingRequest request) {
        return new Fragment(this, new Parser(this, request.getSource()).fragment());
    }

    @Override
    protected boolean isThreadAccessAllowed(Thread thread, boolean singleThreaded) {
        return true;
    }

    /** Runs in the frame of the place where an instrument puts it. */
    private static final class Fragment extends ExecutableNode {
        @Child private TinyNode body;

        Fragment(Tiny language, TinyNode body) {
            super(language);
            this.body = body;
        }

        @Override
        public Object execute(VirtualFrame frame) {
            return body.execute(frame);
        }
    }
}
