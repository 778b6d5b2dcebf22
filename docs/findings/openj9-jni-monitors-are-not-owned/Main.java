/*
 * @test
 * @summary GetOwnedMonitorInfo misses a monitor that was entered through a global reference
 * @run main/othervm/native -agentlib:Openj9JniMonitorsAreNotOwned Main
 */

public class Main {
    private static native boolean isListed();

    public static void main(String[] arguments) {
        if (!isListed()) {
            throw new AssertionError("the monitor is not listed");
        }
    }
}
