package repetition;

import java.util.concurrent.locks.LockSupport;

/** Idle threads, for an operation that might stop the program once for each. */
public final class Stops implements Runnable {
    static void startThreads(int count) {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(new Stops());
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        while (true) {
            LockSupport.park();
        }
    }
}
