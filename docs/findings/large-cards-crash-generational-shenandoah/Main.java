// flags: -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational -XX:GCCardSizeInBytes=1024 -Xmx96m
public class Main {
    private static volatile Object sink;

    public static void main(String[] arguments) {
        for (int i = 0; i < 100_000; i++) {
            sink = new byte[10_000];
        }
    }
}
