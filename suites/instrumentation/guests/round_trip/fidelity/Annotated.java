package fidelity;

import fidelity.Marks.Invisible;
import fidelity.Marks.OnType;
import fidelity.Marks.Visible;
import java.lang.annotation.ElementType;

/** Annotations on each kind of declaration. Members without any stand between the others. */
@Visible(
        value = "alpha class",
        truth = false,
        octet = -1,
        letter = '\u20ac',
        small = -2,
        number = 1 << 20,
        large = 1L << 40,
        single = 0.5f,
        precise = 0.25,
        type = IllegalStateException[].class,
        constant = ElementType.METHOD,
        nested = @OnType("alpha inner"))
@Invisible("alpha")
public abstract class Annotated {
    @Visible("alpha field") int visible;
    int plain;
    @Invisible("alpha") int invisible;
    @Visible(nested = {}) @Invisible("alpha") static String both;

    @Visible("alpha constructor")
    Annotated(@Visible("alpha only") int only) {}

    @Visible("alpha first")
    abstract void overloaded();

    void overloaded(int plain) {}

    @Visible("alpha second")
    @Invisible("alpha")
    void overloaded(int plain, @Visible("alpha last") @Invisible("alpha") long both) {}

    void overloaded(@Visible("alpha parameter") String visible) {}

    @Invisible("alpha")
    static native void invisible(@Invisible("alpha") int invisible);
}
