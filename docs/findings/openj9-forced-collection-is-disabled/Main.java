/*
 * @test
 * @summary ForceGarbageCollection does nothing with -XX:+DisableExplicitGC
 * @run main/othervm/native -agentlib:Openj9ForcedCollectionIsDisabled -XX:+DisableExplicitGC Main
 */

import java.lang.ref.WeakReference;

public class Main {
    private static native int collect();

    public static void main(String[] arguments) {
        WeakReference<Object> reference = new WeakReference<>(new Object());
        int error = collect();
        if (reference.get() != null) {
            throw new AssertionError("ForceGarbageCollection returned " + error + ", and the object is still there");
        }
    }
}
