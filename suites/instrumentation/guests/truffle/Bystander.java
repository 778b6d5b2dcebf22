// requires: truffle
package truffle;

import com.oracle.truffle.api.TruffleLanguage;

/** A second language, which runs nothing, for filters to name. */
@TruffleLanguage.Registration(id = Bystander.ID, name = "Bystander")
public final class Bystander extends TruffleLanguage<Object> {
    static final String ID = "bystander";

    @Override
    protected Object createContext(Env env) {
        return this;
    }
}
