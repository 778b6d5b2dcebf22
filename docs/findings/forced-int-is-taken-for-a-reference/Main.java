// flags: -XX:+UseSerialGC
public class Main {
    private static native void arm();

    /** At location 1, the operand stack holds a reference. */
    private static int length(Object array) {
        return ((int[]) array).length;
    }

    public static void main(String[] arguments) {
        arm();
        int result = length(new int[1]);
        System.out.println("the method returned " + result);
        System.exit(result == Integer.MAX_VALUE ? 0 : 1);
    }
}
