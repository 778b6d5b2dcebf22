package generated;

import java.io.IOException;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.zip.Deflater;

/** Allocates, stores and copies in each way, and keeps in plain numbers what the heap should hold. */
public final class Mutator implements Runnable {
    private static final int SLOTS = 2048;
    private static final int REPEATS = 3000;
    /** The exit code if the heap is too full for the code between the steps, or to initialise a class. */
    private static final int NO_ROOM = 3;
    private static final long LONGEST_CRAMPED_NANOS = 2_000_000_000L;
    private static final AtomicReferenceFieldUpdater<Node, Node> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(Node.class, Node.class, "next");

    private static volatile Object sink;
    private static volatile boolean wasFull;
    private static Gauges gauges;

    private final String[] steps;
    private final Random random;
    private final long[] ids = new long[SLOTS];
    private final ReferenceQueue<Node> queue = new ReferenceQueue<>();
    private final Reference<?>[] references = new Reference<?>[SLOTS];
    private final Object[] large = new Object[4];
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);

    private Node[] nodes = new Node[SLOTS];
    private boolean isCramped;
    private long crampedSince;

    private Mutator(String[] steps, int seed) {
        this.steps = steps;
        random = new Random(seed);
        for (int slot = 0; slot < SLOTS; slot++) {
            put(slot, new Node(random.nextLong(), 4));
        }
    }

    /** Takes steps such as {@code allocate:node}. */
    public static void main(String[] steps) throws Exception {
        // There may be no room later to load and link what halting needs.
        Class.forName("java.lang.Shutdown");
        Runtime.getRuntime();
        isOutOfRoom(new Error());
        Thread.setDefaultUncaughtExceptionHandler(new Bystanders());
        System.out.println("started = true");
        try {
            playAll(steps);
        } catch (Error thrown) {
            haltIfOutOfRoom(thrown);
        }
    }

    /** For jtreg, which reads no output. */
    public static void throwIfWrong() {
        if (Gauges.anyIsBroken()) {
            throw new AssertionError("a rule is broken");
        }
    }

    private static void haltIfOutOfRoom(Error thrown) {
        if (isOutOfRoom(thrown)) {
            Runtime.getRuntime().halt(NO_ROOM);
        }
        throw thrown;
    }

    private static boolean isOutOfRoom(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError || cause instanceof NoClassDefFoundError) {
                return true;
            }
        }
        return false;
    }

    /** A thread of the JDK may be the first to run out of room. */
    private static final class Bystanders implements Thread.UncaughtExceptionHandler {
        private final Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (isOutOfRoom(thrown)) {
                Runtime.getRuntime().halt(NO_ROOM);
            } else if (usual != null) {
                usual.uncaughtException(thread, thrown);
            } else {
                thrown.printStackTrace();
            }
        }
    }

    private static void playAll(String[] steps) throws IOException, InterruptedException {
        gauges = new Gauges();
        gauges.check();
        if (Arrays.asList(steps).contains("watch:heap")) {
            gauges.watch();
        }
        List<Thread> others = new ArrayList<>();
        for (String step : steps) {
            while (step.startsWith("threads:") && others.size() + 1 < Integer.parseInt(step.substring(8))) {
                others.add(new Thread(new Mutator(steps, others.size() + 1)));
            }
        }
        Mutator first = new Mutator(steps, 0);
        others.forEach(Thread::start);
        // Only a mutator that is alone fills the heap, since the JDK's own code cannot bear that.
        first.play(others.isEmpty());
        for (Thread other : others) {
            other.join();
        }
        if (!wasFull) {
            gauges.settleDoubts();
        }
    }

    @Override
    public void run() {
        try {
            play(false);
        } catch (Error thrown) {
            haltIfOutOfRoom(thrown);
        }
    }

    private void play(boolean isAlone) {
        for (String step : steps) {
            try {
                perform(step, step.substring(step.indexOf(':') + 1), isAlone);
                verify(step);
                gauges.check();
            } catch (OutOfMemoryError allowedByTheFlags) {
                wasFull = true;
                Arrays.fill(large, null);
            } catch (ReflectiveOperationException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }

    private void perform(String step, String detail, boolean isAlone) throws ReflectiveOperationException {
        if (step.startsWith("collect:")) {
            for (int i = 0; i < Integer.parseInt(detail); i++) {
                System.gc();
                gauges.check();
            }
        } else if (step.startsWith("set:")) {
            Gauges.set(detail.split("=")[0], detail.split("=")[1]);
        } else if (step.startsWith("dump:")) {
            Gauges.dumpHeap();
        } else if (step.startsWith("exhaust:")) {
            for (Object[] chain = {}; isAlone; ) {
                chain = new Object[] {chain, new byte[256 << 10]};
                large[0] = chain;
            }
        } else if (!step.startsWith("threads:") && !step.startsWith("watch:")) {
            boolean isHeavy = Arrays.asList("large", "direct", "class", "too-large").contains(detail);
            for (int i = 0; i < (isHeavy ? 8 : REPEATS); i++) {
                act(step, random.nextInt(SLOTS), random.nextInt(SLOTS), isAlone);
                sink = new byte[random.nextInt(2048)];
                if (i % 64 == 63) {
                    haltIfCramped();
                }
            }
        }
    }

    /** If the live objects only just fit, a JVM may collect at each allocation and never throw. That is no hang. */
    private void haltIfCramped() {
        Runtime runtime = Runtime.getRuntime();
        boolean wasCramped = isCramped;
        isCramped = runtime.freeMemory() < runtime.totalMemory() / 50;
        if (!wasCramped) {
            crampedSince = System.nanoTime();
        } else if (isCramped && System.nanoTime() - crampedSince > LONGEST_CRAMPED_NANOS) {
            runtime.halt(NO_ROOM);
        }
    }

    private void act(String step, int slot, int other, boolean isAlone) throws ReflectiveOperationException {
        int length = Math.min(40, SLOTS - Math.max(slot, other));
        Node node = nodes[slot];
        switch (step) {
            case "allocate:node":
            case "allocate:array":
                put(slot, new Node(random.nextLong(), step.endsWith("node") ? 0 : other));
                break;
            case "allocate:matrix":
                node.extra = new long[other & 7][other & 3][slot & 15];
                break;
            case "allocate:clone":
                put(other, node.copy());
                break;
            case "allocate:reflection":
                node.extra = Array.newInstance(Node.class, other & 255);
                break;
            case "allocate:text":
                String text = Integer.toString(other & 63) + "is a duplicate";
                node.extra = (other & 64) == 0 ? text : text.intern();
                break;
            case "allocate:large":
                int bytes = (1 << 19 + other % (isAlone ? 5 : 3)) + (slot & 63) - 32;
                large[slot & 3] = (slot & 4) == 0 ? new byte[bytes] : new Object[bytes / 8];
                break;
            case "allocate:direct":
                node.extra = ByteBuffer.allocateDirect(other << 6);
                break;
            case "allocate:class":
                node.extra = Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
                break;
            case "allocate:too-large":
                mustThrow(step, OutOfMemoryError.class, () -> sink = new long[Integer.MAX_VALUE - (other & 15)]);
                break;
            case "store:field":
            case "store:atomic":
            case "store:reflection":
                Node target = new Node(random.nextLong(), 2);
                if (step.endsWith("field")) {
                    node.next = target;
                } else if (step.endsWith("atomic")) {
                    NEXT.compareAndSet(node, node.next, target);
                } else {
                    Node.class.getDeclaredField("next").set(node, target);
                }
                node.nextId = target.id;
                break;
            case "store:element":
                put(slot, nodes[other]);
                put(other, node);
                break;
            case "store:wrong-type":
                mustThrow(step, ArrayStoreException.class, () -> ((Object[]) nodes)[slot] = step);
                break;
            case "copy:forward":
            case "copy:backward":
                int to = step.endsWith("forward") ? Math.min(slot + 1, SLOTS - length) : Math.max(slot - 1, 0);
                System.arraycopy(nodes, slot, nodes, to, length);
                System.arraycopy(ids, slot, ids, to, length);
                break;
            case "copy:copy-of":
                nodes = (other & 15) == 0 ? Arrays.copyOf(nodes, SLOTS, Node[].class) : nodes;
                break;
            case "copy:clone":
                nodes = (other & 15) == 0 ? nodes.clone() : nodes;
                break;
            case "copy:wrong-type":
                // The elements before the wrong one are copied.
                Node young = new Node(random.nextLong(), 1);
                mustThrow(step, ArrayStoreException.class, () -> System.arraycopy(new Object[] {young, step}, 0, nodes, slot & ~1, 2));
                ids[slot & ~1] = young.id;
                break;
            case "copy:out-of-bounds":
                mustThrow(step, IndexOutOfBoundsException.class, () -> System.arraycopy(nodes, slot, nodes, other, SLOTS + 1));
                break;
            case "pin:small":
            case "pin:large":
                // zlib works on the arrays inside JNI critical regions.
                byte[] pinned = new byte[step.endsWith("large") ? 1 << 20 : other + 1];
                deflater.setInput(pinned);
                deflater.deflate(new byte[2048]);
                node.extra = step.endsWith("large") ? null : pinned;
                break;
            case "refer:weak":
                references[other] = new WeakReference<>(node, queue);
                break;
            case "refer:soft":
                references[other] = new SoftReference<>(node.copy(), queue);
                break;
            case "refer:phantom":
                references[other] = new PhantomReference<>(node.copy(), queue);
                break;
            case "refer:finalizer":
                sink = new Finalized(node);
                break;
            default:
                throw new IllegalArgumentException(step);
        }
    }

    private void put(int slot, Node node) {
        nodes[slot] = node;
        ids[slot] = node.id;
    }

    private void verify(String step) {
        for (int slot = 0; slot < SLOTS; slot++) {
            Node referent = references[slot] == null ? null : (Node) references[slot].get();
            if (nodes[slot] == null || nodes[slot].id != ids[slot] || !nodes[slot].isSound() || referent != null && !referent.isSound()) {
                Gauges.wrong("content of the heap", "an object is lost or damaged after " + step);
            }
        }
        for (Reference<?> cleared = queue.poll(); cleared != null; cleared = queue.poll()) {
            if (cleared.get() != null) {
                Gauges.wrong("reference", "it is enqueued, but not cleared");
            }
        }
    }

    private static void mustThrow(String step, Class<?> expected, Runnable action) {
        try {
            action.run();
            Gauges.wrong("exception", step + " threw none");
        } catch (RuntimeException | OutOfMemoryError thrown) {
            if (!expected.isInstance(thrown)) {
                throw thrown;
            }
        }
    }

    static final class Node implements Cloneable {
        final long id;
        final int[] payload;
        volatile Node next;
        long nextId;
        Object extra;

        Node(long id, int length) {
            this.id = id;
            payload = new int[length];
            Arrays.fill(payload, (int) id);
        }

        Node copy() {
            try {
                return (Node) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new IllegalStateException(impossible);
            }
        }

        boolean isSound() {
            return (payload.length == 0 || payload[0] == (int) id && payload[payload.length - 1] == (int) id)
                    && (next == null ? nextId == 0 : next.id == nextId);
        }
    }

    private static final class Finalized {
        private final Node node;

        Finalized(Node node) {
            this.node = new Node(node.id, 3);
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            if (!node.isSound()) {
                Gauges.wrong("content of the heap", "a finalizer sees a damaged object");
            }
        }
    }
}
