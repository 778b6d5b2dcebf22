package races;

import conform.Agent;
import conform.ClassFiles;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** What the subject and its peers do to bring a transition about. By default, the agent does it. */
class Steps {
    /** No other four bytes of a versioned class are these. */
    static final int FIRST_VERSION = 0x7e57_0000;

    /** They count the steps that only Java code sees. */
    static final AtomicLong BEGUN = new AtomicLong();
    static final AtomicLong ENDED = new AtomicLong();

    private static final long BRIEF_NANOS = 20_000;

    static Steps chosen;
    static volatile Thread peer;

    private static byte[] passingFile;
    private static volatile Class<?> passing;
    private static volatile Object contested = new Object();
    private static volatile Object garbage;

    static void choose(String name) throws Exception {
        passingFile = file("Steps$Passing");
        ClassLife.load();
        chosen = (Steps) Class.forName("races.Steps".concat(name)).getDeclaredConstructor().newInstance();
    }

    static long begun() {
        return BEGUN.get();
    }

    static long ended() {
        return ENDED.get();
    }

    /** The latest {@link Passing}, which may not be linked yet. */
    static Class<?> passing() {
        return passing;
    }

    /** The monitor that is inflated now, if any is. */
    static Object contested() {
        return contested;
    }

    /** The file of a class of this package. */
    static byte[] file(String name) throws IOException {
        return ClassFiles.read(Steps.class, "races.".concat(name));
    }

    void ofSubject(long turn) throws Exception {}

    void ofPeer(long turn) throws Exception {
        // A step that met the subject's start would be a race of another column.
        if (Course.begun() > 0) {
            Agent.checkpoint();
        }
    }

    static final class CriticalRegion extends Steps {
        @Override
        void ofSubject(long turn) {
            Agent.checkpoint();
        }
    }

    /** The subject also asks about its peer, for which it takes the locks that mounting needs. */
    static class Mounting extends Steps {
        static final long STINT_NANOS = 25 * BRIEF_NANOS;

        @Override
        void ofSubject(long turn) {
            Thread other = peer;
            // A transition takes as long as hundreds of questions, so most suspensions would end in one.
            long end = System.nanoTime() + (turn % 4 == 2 ? STINT_NANOS : 0);
            do {
                garbage = other.getState();
                garbage = other.toString();
            } while (System.nanoTime() - end < 0);
            other.interrupt();
            if (turn % 4 == 0) {
                unmount(turn / 4);
            }
        }

        @Override
        void ofPeer(long turn) {
            unmount(turn);
        }

        private static void unmount(long turn) {
            BEGUN.incrementAndGet();
            if (turn % 8 == 0) {
                // This takes the lock too, so at each turn it would keep the thread out of its transitions.
                Thread.interrupted();
                LockSupport.parkNanos(BRIEF_NANOS);
            } else {
                Thread.yield();
            }
            ENDED.incrementAndGet();
        }
    }

    /** The subject is often inside its peer's locks. A deadlock there would hide what other races seek. */
    static final class MountingWithLocks extends Mounting {
        @Override
        void ofPeer(long turn) {
            // A question locks only a mounted thread, and one that yields at once mostly waits in a queue.
            long end = System.nanoTime() + (turn % 8 == 2 ? STINT_NANOS : 0);
            while (System.nanoTime() - end < 0) {
                garbage = null;
            }
            super.ofPeer(turn);
        }
    }

    static final class ClassLife extends Steps {
        static void load() throws ReflectiveOperationException {
            Class<?> loaded = new Loader().define(passingFile);
            passing = loaded;
            ((Runnable) loaded.getConstructor().newInstance()).run();
        }

        @Override
        void ofSubject(long turn) throws ReflectiveOperationException {
            BEGUN.incrementAndGet();
            load();
            ENDED.incrementAndGet();
        }

        @Override
        void ofPeer(long turn) {
            LockSupport.parkNanos(500 * BRIEF_NANOS);
            System.gc();
        }
    }

    /** Compiled code takes a call site's target for a constant, and is discarded when that changes. */
    static final class Compilation extends Steps {
        private static final MutableCallSite SITE = new MutableCallSite(newTarget());
        private static final MethodHandle TARGET = SITE.dynamicInvoker();

        /** The handle for 0 would be the same each time. */
        private static MethodHandle newTarget() {
            return MethodHandles.constant(int.class, 1);
        }

        static void deoptimise() {
            SITE.setTarget(newTarget());
        }

        static int depend() {
            try {
                return (int) TARGET.invokeExact();
            } catch (Throwable thrown) {
                throw new IllegalStateException(thrown);
            }
        }
    }

    /** What is live grows and shrinks, in small and in huge objects, and so does the heap. */
    static final class Collection extends Steps {
        private final Object[] ballast = new Object[12];

        @Override
        void ofSubject(long turn) {
            garbage = turn % 2 == 0 ? new byte[32 << 10] : new Object[] {ballast, new long[16]};
        }

        @Override
        void ofPeer(long turn) {
            int place = (int) (turn % (2 * ballast.length));
            ballast[place % ballast.length] = place < ballast.length ? new Object[(1 + place % 3) << 17] : null;
            if (place % 4 == 3) {
                System.gc();
            }
            LockSupport.parkNanos(10 * BRIEF_NANOS);
        }
    }

    static final class Inflation extends Steps {
        @Override
        void ofSubject(long turn) {
            Object lock = turn % 4 == 0 ? contested = new Object() : contested;
            BEGUN.incrementAndGet();
            synchronized (lock) {
                lock.notifyAll();
                System.identityHashCode(lock);
                // Waiting needs the full monitor, even if it ends at once.
                if (turn % 64 != 1) {
                    Thread.currentThread().interrupt();
                }
                try {
                    lock.wait(1);
                } catch (InterruptedException meant) {
                    garbage = meant;
                }
            }
            ENDED.incrementAndGet();
        }

        @Override
        void ofPeer(long turn) {
            ofSubject(turn);
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    /** Linking rewrites its field accesses, calls and constants, and its switch. */
    public static final class Passing implements Runnable {
        private static int initialisations;

        private int total;

        static {
            initialisations++;
        }

        private int add(int amount) {
            switch (amount) {
                case 1:
                    return total += "one".length();
                case 1000:
                    return total += "thousand".length();
                default:
                    return total;
            }
        }

        @Override
        public void run() {
            add(1);
            if (add(1000) != 11 || initialisations != 1) {
                throw new IllegalStateException("a class that was just loaded computes wrongly");
            }
        }
    }
}
