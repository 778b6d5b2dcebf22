// requires: truffle
package truffle;

import com.oracle.truffle.api.instrumentation.TruffleInstrument;

/** Two instruments, which hand out their environments so that a scenario can act as either. */
public abstract class Instruments extends TruffleInstrument {
    private Instruments() {}

    @Override
    protected final void onCreate(Env env) {
        env.registerService(env);
    }

    @Registration(id = "first", services = Env.class)
    public static final class First extends Instruments {}

    @Registration(id = "second", services = Env.class)
    public static final class Second extends Instruments {}
}
