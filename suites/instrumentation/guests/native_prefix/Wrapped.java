package native_prefix;

/** A class as transformers leave it that wrap native methods. The library has the plain names. */
public final class Wrapped {
    private Wrapped() {}

    public static native int bare();

    public static int once() {
        return $a_once();
    }

    private static native int $a_once();

    /** The library has this one under its prefixed name too. */
    public static int exact() {
        return $a_exact();
    }

    private static native int $a_exact();

    public static int thrice() {
        return $a_thrice();
    }

    private static int $a_thrice() {
        return $b_$a_thrice();
    }

    private static int $b_$a_thrice() {
        return $c_$b_$a_thrice();
    }

    private static native int $c_$b_$a_thrice();

    public static int skipping() {
        return $a_skipping();
    }

    private static int $a_skipping() {
        return $c_$a_skipping();
    }

    private static native int $c_$a_skipping();

    /** No method is named {@code orphan}. */
    public static native int $a_orphan();

    /** The library has no function of this name, so one has to be registered. */
    public static int registered() {
        return $a_registered();
    }

    private static int $a_registered() {
        return $b_$a_registered();
    }

    private static native int $b_$a_registered();

    /** Registers a function for {@code registered}. */
    public static native int register();
}
