public class Main {
    private static native void arm(ThreadGroup group);

    private static int answer() {
        return 1;
    }

    public static void main(String[] arguments) {
        arm(Thread.currentThread().getThreadGroup());
        int result = answer();
        System.out.println("the method returned " + result);
        System.exit(result == -1 ? 0 : 1);
    }
}
