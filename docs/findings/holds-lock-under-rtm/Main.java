// flags: -XX:+UnlockExperimentalVMOptions -XX:+UseRTMLocking -XX:+UseRTMForStackLocks -XX:UseAVX=0
// flags: -Xcomp -XX:-TieredCompilation -XX:CompileCommand=compileonly,Main.holds
public class Main {
    private static final Object LOCK = new Object();

    private static boolean holds() {
        synchronized (LOCK) {
            return Thread.holdsLock(LOCK);
        }
    }

    public static void main(String[] arguments) {
        int denials = 0;
        for (int round = 0; round < 100; round++) {
            denials += holds() ? 0 : 1;
        }
        System.out.println("holdsLock was false inside " + denials + " of 100 locks");
        System.exit(denials == 0 ? 0 : 1);
    }
}
