package generated;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Work that leans on the JDK's own machinery. An agent only watches it. */
final class Library {
    static final Object GATE = new Object();

    private static final ReentrantLock LOCK = new ReentrantLock();

    private static volatile Object sink;

    private Library() {}

    static void round(String kind, boolean isVirtual) throws Throwable {
        switch (kind) {
            case "waits":
                synchronized (GATE) {
                    GATE.notify();
                    GATE.wait(1);
                }
                break;
            case "parks":
                LOCK.lock();
                try {
                    LockSupport.parkNanos(50_000);
                } finally {
                    LOCK.unlock();
                }
                Thread.sleep(1);
                break;
            case "yields":
                dive(6);
                break;
            case "threads":
                Thread young = Workload.thread(new Passer(), isVirtual);
                Workload.YOUNG[0] = young;
                young.start();
                young.join();
                break;
            case "loading":
                ((Runnable) new Loader().define(Loader.PASSER).getConstructor().newInstance()).run();
                break;
            case "handles":
                MethodType type = MethodType.methodType(int.class, int.class);
                MethodHandle dive = MethodHandles.lookup().findStatic(Library.class, "dive", type);
                sink = MethodHandles.insertArguments(dive, 0, 1).invoke();
                sink = IntStream.range(0, 8).mapToObj(Integer::toString).filter(it -> !it.isEmpty()).count();
                break;
            case "reflection":
                sink = Library.class.getDeclaredMethod("dive", int.class).invoke(null, 1);
                Class<?>[] faces = {Runnable.class};
                ((Runnable) Proxy.newProxyInstance(Library.class.getClassLoader(), faces, (p, m, a) -> null)).run();
                break;
            case "intrinsics":
                char[] letters = Arrays.copyOf(new StringBuilder().append(Math.sin(Puppet.ratio)).toString().toCharArray(), 40);
                sink = new String(letters).indexOf("0") + Long.bitCount(System.nanoTime()) + letters.hashCode();
                sink = new WeakReference<>(letters.clone()).get();
                break;
            case "futures":
                sink = CompletableFuture.supplyAsync(Object::new).thenApply(Object::hashCode).get(1, TimeUnit.HOURS);
                break;
            case "traces":
                sink = new Throwable().getStackTrace();
                sink = Thread.getAllStackTraces();
                break;
            case "failures":
                fail();
                break;
            case "pinning":
                synchronized (new Object()) {
                    Thread.currentThread().interrupt();
                    // The first returns at once, and the second pins a virtual thread.
                    LockSupport.parkNanos(50_000);
                    Thread.interrupted();
                    LockSupport.parkNanos(50_000);
                }
                break;
            default:
                throw new IllegalArgumentException(kind);
        }
    }

    /** Has the JVM itself throw, as it initialises a class, uses it again, and allocates. */
    private static void fail() throws ReflectiveOperationException {
        Class<?> doomed = new Loader().define(Loader.DOOMED);
        for (int i = 0; i < 2; i++) {
            try {
                sink = doomed.getConstructor().newInstance();
            } catch (LinkageError expected) {
                sink = expected;
            }
        }
        try {
            sink = new long[Integer.MAX_VALUE];
        } catch (OutOfMemoryError expected) {
            sink = expected;
        }
    }

    static int dive(int depth) {
        if (depth == 0) {
            Thread.yield();
            return 0;
        }
        return dive(depth - 1) + 1;
    }

    /** Stands still for as long as the JVM runs. An interrupt only has it start over. */
    static void pose(String kind, Object own) throws InterruptedException {
        switch (kind) {
            case "blocked":
                synchronized (Workload.HELD) {
                    throw new IllegalStateException("it entered a monitor that another thread owns");
                }
            case "waiting":
                synchronized (own) {
                    own.wait();
                }
                break;
            case "owning":
                synchronized (own) {
                    LockSupport.park();
                }
                break;
            case "parked":
                LockSupport.park();
                break;
            case "sleeping":
                Thread.sleep(Integer.MAX_VALUE);
                break;
            default:
                throw new IllegalArgumentException(kind);
        }
        Thread.interrupted();
    }

    public static final class Passer implements Runnable {
        @Override
        public void run() {
            Thread.yield();
        }
    }

    public static final class Doomed {
        static final int NUMBER = Integer.parseInt("none");
    }

    static final class Loader extends ClassLoader {
        static final byte[] PASSER = Workload.classFile("Library$Passer");
        static final byte[] DOOMED = Workload.classFile("Library$Doomed");

        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    /** It is loaded, and never linked. */
    static final class Unlinked {}
}
