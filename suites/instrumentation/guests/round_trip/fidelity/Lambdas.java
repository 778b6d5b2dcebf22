package fidelity;

import java.io.Serializable;
import java.util.function.Function;
import java.util.function.Supplier;

/** Dynamic call sites, of which two share a constant and one has other bootstrap arguments. */
public final class Lambdas {
    private Lambdas() {}

    public static String sites(int given) {
        Function<Object, String> first = String::valueOf;
        Function<Object, String> second = String::valueOf;
        Supplier<String> capturing = () -> "alpha" + given;
        return first.apply("alpha") + second.apply(given) + capturing.get();
    }

    /** Nothing calls it, so its sites are never linked. */
    static Supplier<RuntimeException> unlinked() {
        return (Supplier<RuntimeException> & Serializable) IllegalStateException::new;
    }
}
