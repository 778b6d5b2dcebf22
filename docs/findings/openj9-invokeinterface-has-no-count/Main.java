/*
 * @test
 * @summary GetBytecodes gives invokeinterface the count 0
 * @run main/othervm/native -agentlib:Openj9InvokeinterfaceHasNoCount Main
 */

public class Main {
    private static native int byteOfCall(int index);

    // 0: aload_0, 1: invokeinterface, 2 and 3: index, 4: count, 5: zero, 6: return
    static void call(Runnable task) {
        task.run();
    }

    public static void main(String[] arguments) {
        if (byteOfCall(4) != 1) {
            throw new AssertionError("the opcode " + byteOfCall(1) + " has the count " + byteOfCall(4));
        }
    }
}
