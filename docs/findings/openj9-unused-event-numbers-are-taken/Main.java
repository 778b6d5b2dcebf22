/*
 * @test
 * @summary SetEventNotificationMode accepts numbers that are not event types
 * @run main/othervm/native -agentlib:Openj9UnusedEventNumbersAreTaken Main
 */

public class Main {
    private static final int INVALID_EVENT_TYPE = 102;

    private static native int enable(int event);

    public static void main(String[] arguments) {
        int error = enable(72);
        if (error != INVALID_EVENT_TYPE) {
            throw new AssertionError("enabling the event 72 returned " + error);
        }
    }
}
