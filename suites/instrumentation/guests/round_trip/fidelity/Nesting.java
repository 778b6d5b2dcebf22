package fidelity;

import java.util.Map;

/** Each way in which one class is inside another. */
public final class Nesting {
    static final Object IN_INITIALISER = new Object() {};

    Nesting(int unused) {
        class InConstructor {}
    }

    Object method(Map.Entry<String, String> foreignInnerClass) {
        final class InMethod {
            class Deeper {}
        }
        return new InMethod() == IN_INITIALISER ? "alpha" : new Cloneable() {};
    }

    private static final class Static {}

    protected abstract class Inner {}

    public interface Contract {}
}
