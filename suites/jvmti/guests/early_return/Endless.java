package early_return;

/** Spins for good in a method that would return a text. */
public final class Endless implements Runnable {
    static final Runnable TASK = new Endless();
    static volatile Thread spinner;
    static CharSequence result;

    @Override
    public void run() {
        result = spin(Thread.currentThread());
    }

    static CharSequence spin(Thread thread) {
        while (true) {
            spinner = thread;
        }
    }
}
