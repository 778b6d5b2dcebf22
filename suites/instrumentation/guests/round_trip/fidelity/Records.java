// requires: jdk >= 16
package fidelity;

import fidelity.Marks.Visible;
import java.util.List;

/** Components with a signature, with an annotation, with both and with neither. */
public record Records(
        long plain, List<String> generic, @Visible("annotated") int annotated, @Visible List<int[]> both) {
    record Empty() {}

    record Variable(String... rest) {
        String text() {
            return "alpha";
        }
    }
}
