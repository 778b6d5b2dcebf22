// requires: truffle
package truffle.language;

import com.oracle.truffle.api.instrumentation.Tag;

/** The language's own tag, beside the standard ones. */
@Tag.Identifier("ADDITION")
public final class AdditionTag extends Tag {
    private AdditionTag() {}
}
