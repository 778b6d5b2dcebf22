// requires: jdk >= 17
package fidelity;

/** A sealed interface and a sealed class. */
public sealed interface Sealed {
    final class Closed implements Sealed {}

    non-sealed interface Open extends Sealed {}

    sealed class Parent implements Sealed permits Child {
        String text = "alpha";
    }

    final class Child extends Parent {}
}
