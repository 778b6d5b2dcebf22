// requires: jdk >= 16
package fidelity;

import fidelity.Marks.Invisible;
import fidelity.Marks.InvisibleOnType;
import fidelity.Marks.Visible;

/** Components with attributes that a JVM need not keep. */
public record InvisiblyAnnotatedRecord(
        @Invisible("only") int only, @InvisibleOnType long typed, @Visible @Invisible("both") int both) {}
