package out_of_memory;

import conform.Report;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;

/** Reports how the JVM behaves at first, and after each of the failures that the arguments name. */
public final class Recovery implements Runnable {
    private static volatile Object sink;
    private static Object[] chain;

    public static void main(String[] failures) throws Exception {
        reportHabits("the start");
        for (String failure : failures) {
            try {
                cause(failure);
                Report.fact("error", "none");
            } catch (VirtualMachineError expected) {
                chain = null;
                MetaspaceExhaustion.letGo();
                Report.fact("error", expected);
            }
            reportHabits(failure);
        }
    }

    private static void cause(String failure) throws IOException {
        switch (failure) {
            case "Heap":
                while (true) {
                    chain = new Object[] {chain, new byte[16_000]};
                }
            case "Overhead":
                while (true) {
                    chain = new Object[] {chain, new byte[256]};
                    sink = new byte[1024];
                }
            case "Direct":
                sink = ByteBuffer.allocateDirect(1 << 30);
                break;
            case "Stack":
                recurse(0);
                break;
            default:
                Shortages.cause(failure);
        }
    }

    private static int recurse(int depth) {
        return depth < 0 ? 0 : recurse(depth + 1) + 1;
    }

    private static void reportHabits(String after) throws Exception {
        // Ordinary work comes first, since a collector may wait for that before it relaxes.
        for (int count = 0; count < 2000; count++) {
            sink = new byte[8 << 10];
        }
        sink = null;
        System.gc();
        System.gc();
        Reference<Object> soft = new SoftReference<>(new Object());
        System.gc();
        Report.fact(after, "a fresh soft reference " + (soft.get() == null ? "is cleared" : "is kept"));
        sink = new byte[4 << 20];
        sink = ByteBuffer.allocateDirect(1 << 10);
        URL guests = Recovery.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {guests}, null)) {
            Thread thread = new Thread((Runnable) loader.loadClass(Recovery.class.getName()).getConstructor().newInstance());
            thread.start();
            thread.join();
        }
        Report.fact(after, "an exception has " + new Throwable().getStackTrace()[0].getMethodName() + " on top");
    }

    @Override
    public void run() {
        sink = this;
    }
}
