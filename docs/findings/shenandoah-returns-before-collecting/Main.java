// flags: -XX:+UseShenandoahGC -Xmx64m
import java.lang.ref.WeakReference;

public class Main {
    private static native void force();

    public static void main(String[] arguments) {
        new Thread(() -> {
            while (true) {
                System.gc();
            }
        }).start();
        for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
            new Thread(() -> {
                while (true) {
                    Thread.onSpinWait();
                }
            }).start();
        }
        for (int round = 0; round < 100; round++) {
            WeakReference<Object> dropped = new WeakReference<>(new Object());
            force();
            if (!dropped.refersTo(null)) {
                System.out.println("in round " + round + " the object survived");
                System.exit(1);
            }
        }
        System.exit(0);
    }
}
