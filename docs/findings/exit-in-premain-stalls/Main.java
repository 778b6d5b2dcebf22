public class Main {
    public static void premain(String options) {
        Thread watch = new Thread(() -> {
            for (long end = System.nanoTime() + 5_000_000_000L; System.nanoTime() < end; ) {
                Thread.yield();
            }
            System.out.println("the JVM is still there 5 s after System.exit");
        });
        watch.setDaemon(true);
        watch.start();
        System.exit(0);
    }

    public static void main(String[] arguments) {}
}
