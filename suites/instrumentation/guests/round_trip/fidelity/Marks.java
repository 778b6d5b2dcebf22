package fidelity;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The annotation types of the corpus. */
public final class Marks {
    private Marks() {}

    /** It has each kind of element. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Visible {
        String value() default "alpha default";

        boolean truth() default true;

        byte octet() default 1;

        char letter() default 'c';

        short small() default 2;

        int number() default 3;

        long large() default 4;

        float single() default 5;

        double precise() default 6;

        Class<?> type() default IllegalStateException.class;

        ElementType constant() default ElementType.FIELD;

        OnType[] nested() default {@OnType("alpha nested"), @OnType("second")};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    public @interface OnType {
        String value();
    }

    public @interface Invisible {
        String value();
    }

    @Target(ElementType.TYPE_USE)
    public @interface InvisibleOnType {}
}
