package native_methods;

/** Native methods: one as it was written, one wrapped once and one wrapped twice. */
public final class Natives implements Runnable {
    static native int plain();

    static int callPlain() {
        return plain();
    }

    static int once() {
        return inner_once();
    }

    static native int inner_once();

    static int twice() {
        return inner_twice();
    }

    static int inner_twice() {
        return outer_inner_twice();
    }

    static native int outer_inner_twice();

    static Thread callInAnotherThread() throws InterruptedException {
        Thread caller = new Thread(new Natives());
        caller.start();
        caller.join();
        return caller;
    }

    @Override
    public void run() {
        plain();
    }
}
