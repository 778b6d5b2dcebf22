package generated;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** The threads of a tool scenario, and the subjects that its steps name by role. */
public final class Workload {
    static final Object HELD = new Object();
    static final Thread[] YOUNG = new Thread[1];
    /** The thread whose course the agent has changed, until it begins its next round. */
    static final Thread[] REDIRECTED = new Thread[1];

    private static final List<String> PUPPET_KINDS =
            Arrays.asList("calls", "exceptions", "fields", "monitors", "allocation", "natives", "overflow");
    /** Enough for the compilers, with the low thresholds that a scenario may set. */
    private static final int WARM_ROUNDS = 120;
    /** A thread is mostly suspended where it yields, and there an agent may not change its course. */
    private static final int PUPPET_ROUNDS = 2000;
    private static final int SMALL_STACK = 256 << 10;
    private static final String VIRTUAL = "virtual-";

    private static final List<Thread> WORKERS = new ArrayList<>();
    private static final List<Thread> PUPPETS = new ArrayList<>();
    private static final List<Thread> POSED = new ArrayList<>();

    private static ThreadFactory virtualThreads;

    private Workload() {}

    /** Takes the kinds of work, parted by spaces, each with or without {@code virtual-} before it. */
    public static void begin(String kinds) throws InterruptedException {
        Puppet.running = true;
        REDIRECTED[0] = null;
        WORKERS.clear();
        PUPPETS.clear();
        for (String word : words(kinds)) {
            Worker worker = new Worker(word.replace(VIRTUAL, ""), word.startsWith(VIRTUAL));
            for (int i = 0; i < WARM_ROUNDS && worker.isPuppet && !word.endsWith("overflow"); i++) {
                worker.puppetRound();
            }
            Thread thread = thread(worker, worker.isVirtual);
            WORKERS.add(thread);
            if (worker.isPuppet) {
                PUPPETS.add(thread);
                // An exception that an agent has sent may arrive anywhere.
                thread.setUncaughtExceptionHandler(worker);
            }
            thread.start();
            worker.begun.await();
        }
    }

    /** Takes the poses as {@link #begin} takes the kinds of work. */
    public static void pose(String kinds) throws InterruptedException {
        for (String word : words("holding ".concat(kinds))) {
            Poser poser = new Poser(word.replace(VIRTUAL, ""));
            Thread thread = thread(word.endsWith("ended") ? new Library.Passer() : poser, word.startsWith(VIRTUAL));
            if (!word.endsWith("unstarted")) {
                thread.start();
            }
            while (thread.getState() == Thread.State.RUNNABLE || word.equals("holding") && !poser.holds) {
                Thread.sleep(1);
            }
            POSED.add(thread);
        }
    }

    public static void end() {
        Puppet.running = false;
        for (Thread worker : WORKERS) {
            while (worker.isAlive()) {
                Thread.interrupted();
                LockSupport.parkNanos(500_000);
            }
        }
        Thread.interrupted();
    }

    /** The subjects of a role. An element may be null, and may change. */
    public static Object[] role(String name) throws ReflectiveOperationException {
        switch (name) {
            case "worker":
                return WORKERS.toArray();
            case "puppet":
                return PUPPETS.toArray();
            case "posed":
                return POSED.toArray();
            case "young":
                return YOUNG;
            case "redirected":
                return REDIRECTED;
            case "carrier":
            case "system":
                List<Thread> threads = new ArrayList<>();
                for (Thread thread : Thread.getAllStackTraces().keySet()) {
                    if (name.equals("carrier") ? thread.getClass().getName().endsWith(".CarrierThread") : isOfTheJvm(thread)) {
                        threads.add(thread);
                    }
                }
                return threads.toArray();
            case "lock":
                return new Object[] {Puppet.SHARED, Puppet.OTHER, Puppet.class, HELD, Library.GATE};
            case "plain":
                return new Object[] {"text", new int[3], new Object[] {HELD}, int.class, Thread.currentThread()};
            case "exception":
                return new Object[] {new Puppet.Mishap()};
            case "loader":
                return new Object[] {Workload.class.getClassLoader(), new Library.Loader()};
            case "module":
                Method module = Class.class.getMethod("getModule");
                return new Object[] {module.invoke(Object.class), module.invoke(Puppet.class), module.invoke(new Library.Loader().define(Library.Loader.PASSER))};
            case "group":
                ThreadGroup group = Thread.currentThread().getThreadGroup();
                return new Object[] {group, group.getParent() == null ? group : group.getParent()};
            case "guest":
                return new Object[] {Puppet.class, Puppet.Cell.class};
            case "threading":
                return present("Thread", "VirtualThread", "jdk.internal.vm.Continuation", "java.util.concurrent.locks.LockSupport");
            case "core":
                return present("Object", "String", "Class", "Math", "Long", "System", "Throwable", "ref.Reference", "ClassLoader");
            case "invoke":
                return present("invoke.MethodHandle", "invoke.MethodType", "invoke.MemberName", "reflect.Method", "reflect.Proxy");
            case "odd":
                return new Object[] {int.class, int[].class, Puppet[].class, Runnable.class, Library.Unlinked.class};
            default:
                throw new IllegalArgumentException(name);
        }
    }

    /** The class file of {@link Puppet} as it is, or with another constant. */
    public static byte[] puppetFile(boolean isChanged) {
        String file = new String(classFile("Puppet"), StandardCharsets.ISO_8859_1);
        return (isChanged ? file.replace("edition A", "edition B") : file).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** An unstarted thread for an agent. */
    public static Thread actor() {
        return new Thread("actor");
    }

    static byte[] classFile(String name) {
        try (InputStream file = Workload.class.getResourceAsStream(name.concat(".class"))) {
            byte[] bytes = new byte[file.available()];
            new DataInputStream(file).readFully(bytes);
            return bytes;
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    static Thread thread(Runnable task, boolean isVirtual) {
        if (isVirtual) {
            return virtualThreads().newThread(task);
        }
        Thread thread = new Thread(null, task, "worker", SMALL_STACK);
        thread.setDaemon(true);
        return thread;
    }

    private static ThreadFactory virtualThreads() {
        try {
            if (virtualThreads == null) {
                Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
                virtualThreads = (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
            }
            return virtualThreads;
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException("this JVM has no virtual threads", absent);
        }
    }

    private static boolean isOfTheJvm(Thread thread) {
        return Arrays.asList("Reference Handler", "Finalizer", "Signal Dispatcher", "Common-Cleaner", "Notification Thread")
                .contains(thread.getName());
    }

    private static Object[] present(String... names) {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            try {
                classes.add(Class.forName(name.startsWith("j") ? name : "java.lang.".concat(name), false, null));
            } catch (ClassNotFoundException ofAnotherRelease) {
                continue;
            }
        }
        return classes.toArray();
    }

    private static String[] words(String text) {
        return text.trim().isEmpty() ? new String[0] : text.trim().split(" ");
    }

    private static final class Worker implements Runnable, Thread.UncaughtExceptionHandler {
        final CountDownLatch begun = new CountDownLatch(1);
        final String kind;
        final boolean isVirtual;
        final boolean isPuppet;

        private final int index;

        private int rounds;

        Worker(String kind, boolean isVirtual) {
            this.kind = kind;
            this.isVirtual = isVirtual;
            index = PUPPET_KINDS.indexOf(kind);
            isPuppet = index >= 0;
        }

        @Override
        public void run() {
            do {
                if (REDIRECTED[0] == Thread.currentThread()) {
                    REDIRECTED[0] = null;
                }
                try {
                    if (isPuppet) {
                        // An interrupt that stayed would hide the next one.
                        Thread.interrupted();
                        puppetRound();
                    } else {
                        Library.round(kind, isVirtual);
                    }
                } catch (Throwable thrown) {
                    // The agent may interrupt any thread.
                    if (!isPuppet && !(thrown instanceof InterruptedException)) {
                        throw new IllegalStateException(thrown);
                    }
                } finally {
                    begun.countDown();
                }
                // Virtual threads that only yield would keep those that have parked from their carriers.
                rounds++;
                if (isVirtual && rounds % 8 == 0) {
                    LockSupport.parkNanos(100_000);
                } else if (isVirtual || !isPuppet || rounds % PUPPET_ROUNDS == 0) {
                    Thread.yield();
                }
            } while (Puppet.running);
        }

        void puppetRound() {
            switch (index) {
                case 0:
                    Puppet.calls();
                    break;
                case 1:
                    Puppet.exceptions();
                    break;
                case 2:
                    Puppet.fields();
                    break;
                case 3:
                    Puppet.monitors();
                    break;
                case 4:
                    Puppet.allocation();
                    break;
                case 5:
                    Puppet.natives();
                    break;
                default:
                    Puppet.overflow();
            }
        }

        @Override
        public void uncaughtException(Thread thread, Throwable sent) {}
    }

    private static final class Poser implements Runnable {
        volatile boolean holds;

        private final String kind;

        Poser(String kind) {
            this.kind = kind;
        }

        @Override
        public void run() {
            if (kind.equals("holding")) {
                synchronized (HELD) {
                    holds = true;
                    keep("parked");
                }
            }
            keep(kind);
        }

        private void keep(String pose) {
            while (true) {
                try {
                    Library.pose(pose, this);
                } catch (InterruptedException byTheAgent) {
                    continue;
                }
            }
        }
    }
}
