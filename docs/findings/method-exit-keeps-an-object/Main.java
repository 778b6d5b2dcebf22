// flags: -Xint
import java.lang.ref.WeakReference;

public class Main {
    public static void main(String[] arguments) {
        WeakReference<Object> reference = new WeakReference<>(new Object());
        System.gc();
        boolean isCleared = reference.get() == null;
        System.out.println("cleared: " + isCleared);
        System.exit(isCleared ? 0 : 1);
    }
}
