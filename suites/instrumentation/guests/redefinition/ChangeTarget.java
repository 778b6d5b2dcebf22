/** What the permitted and the forbidden changes are made to. */
public class ChangeTarget implements Cloneable, java.util.RandomAccess {
    static final int CONSTANT = 1;

    int first;
    int second;

    public static String word() {
        return "alpha";
    }

    public void spare() {}

    private static void hidden() {}

    static final class Member {}

    static final class Other {}
}
