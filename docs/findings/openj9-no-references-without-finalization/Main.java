/*
 * @test
 * @summary With --finalization=disabled, the collector never enqueues a reference
 * @requires jdk.version.major >= 18
 * @run main/othervm --finalization=disabled Main
 */

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

public class Main {
    public static void main(String[] arguments) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> reference = new WeakReference<>(new Object(), queue);
        while (!reference.refersTo(null)) {
            System.gc();
        }
        if (queue.remove(10_000) != reference) {
            throw new AssertionError("the reference was cleared, but not enqueued within 10 s");
        }
    }
}
