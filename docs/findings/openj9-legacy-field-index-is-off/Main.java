/*
 * @test
 * @summary The older heap functions give a wrong index for an inherited field
 * @run main/othervm/native -agentlib:Openj9LegacyFieldIndexIsOff Main
 */

public class Main {
    interface Constants {
        int FIRST = 1;
        int SECOND = 2;
    }

    static class Base {
        final Object inherited = new Object();
    }

    static class Derived extends Base implements Constants {
        final Object own = new Object();
    }

    private static native int indexOf(Object holder, Object value);

    public static void main(String[] arguments) {
        Derived derived = new Derived();
        int inherited = indexOf(derived, derived.inherited);
        int own = indexOf(derived, derived.own);
        if (inherited != 2 || own != 3) {
            throw new AssertionError("the indexes are " + inherited + " and " + own + ", and not 2 and 3");
        }
    }
}
