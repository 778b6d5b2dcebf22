// requires: truffle
package truffle.language;

import com.oracle.truffle.api.exception.AbstractTruffleException;

/** An exception of the language, which {@code try} catches. */
public final class TinyException extends AbstractTruffleException {
    private static final long serialVersionUID = 1;

    public TinyException(String message) {
        super(message);
    }
}
