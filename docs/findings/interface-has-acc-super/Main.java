public class Main {
    private static final int ACC_SUPER = 0x20;

    private static native int modifiers(Class<?> type);

    public static void main(String[] arguments) {
        int modifiers = modifiers(Runnable.class);
        System.out.printf("Runnable has the modifiers %#x; its class file has 0x601%n", modifiers);
        System.exit((modifiers & ACC_SUPER) == 0 ? 0 : 1);
    }
}
