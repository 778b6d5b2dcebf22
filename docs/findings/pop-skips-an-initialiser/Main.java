public class Main {
    static class Late {
        static int value = 42;
    }

    static int read() {
        return Late.value;
    }

    public static void main(String[] arguments) {
        System.out.println("loaded " + Late.class.getName());
        int value = read();
        System.out.println("Late.value = " + value);
        System.exit(value == 42 ? 0 : 1);
    }
}
