/*
 * @test
 * @summary GetPotentialCapabilities offers heap sampling while another agent has it
 * @run main/othervm/native -agentlib:Openj9TakenCapabilityIsOffered Main
 */

public class Main {
    private static native int addIfOffered();

    public static void main(String[] arguments) {
        int error = addIfOffered();
        if (error != 0) {
            throw new AssertionError("the capability is offered, but AddCapabilities returned " + error);
        }
    }
}
