// requires: jdk >= 16
package fidelity;

import fidelity.Marks.OnType;
import java.util.List;

/** Components with type annotations. */
public record TypedRecord(@OnType("simple") int simple, List<@OnType("argument") String> path) {}
