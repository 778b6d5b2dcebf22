// flags: -XX:+UseShenandoahGC -Xmx2m
public class Main {
    public static void main(String[] arguments) {
        System.out.println("started");
    }
}
