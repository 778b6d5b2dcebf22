// requires: jdk >= 21
package frames;

import java.util.concurrent.ThreadFactory;

/** Keeps the API of virtual threads out of the guests that older releases compile. */
final class VirtualThreads {
    private VirtualThreads() {}

    static ThreadFactory factory() {
        return Thread.ofVirtual().factory();
    }
}
