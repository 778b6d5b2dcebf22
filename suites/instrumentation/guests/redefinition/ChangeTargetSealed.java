// requires: jdk >= 17

/** A sealed interface that forbidden changes are made to. */
public sealed interface ChangeTargetSealed {
    static String word() {
        return "alpha";
    }

    final class Member implements ChangeTargetSealed {}

    final class Other implements ChangeTargetSealed {}
}
