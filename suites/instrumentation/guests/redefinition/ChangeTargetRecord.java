// requires: jdk >= 16

/** A record that forbidden changes are made to. */
public record ChangeTargetRecord(int first, int second) {
    public static String word() {
        return "alpha";
    }
}
