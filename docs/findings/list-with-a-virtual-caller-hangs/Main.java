public class Main {
    private static native int suspendList(Thread thread);

    private static native int resume(Thread thread);

    public static void main(String[] arguments) throws InterruptedException {
        Thread caller = Thread.startVirtualThread(() -> suspendList(Thread.currentThread()));
        Thread resumer = new Thread(() -> {
            while (resume(caller) != 0) {
                Thread.yield();
            }
        });
        Thread.sleep(500);
        resumer.start();
        resumer.join(5000);
        System.out.println(resumer.isAlive() ? "ResumeThread has not returned after 5 s" : "resumed");
        Runtime.getRuntime().halt(resumer.isAlive() ? 1 : 0);
    }
}
