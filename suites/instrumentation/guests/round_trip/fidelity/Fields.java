package fidelity;

import java.util.List;

/** Fields whose attributes differ between versions. */
public final class Fields {
    static final String CONSTANT = "alpha";

    List<IllegalStateException> generic;
}
