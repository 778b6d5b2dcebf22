/*
 * @test
 * @summary GetOwnedMonitorStackDepthInfo counts other frames than GetStackTrace
 * @run main/othervm/native -agentlib:Openj9MonitorDepthIsOff Main
 */

public class Main {
    private static native String ownerOfMonitor();

    static String inner() {
        return ownerOfMonitor();
    }

    private static synchronized Object locker() throws ReflectiveOperationException {
        return Main.class.getDeclaredMethod("inner").invoke(null);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Object owner = locker();
        if (!owner.equals("locker")) {
            throw new AssertionError("the monitor's depth is that of " + owner + ", and not that of locker");
        }
    }
}
