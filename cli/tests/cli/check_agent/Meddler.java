import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** An agent with the fault that its first option names. */
public final class Meddler implements ClassFileTransformer {
    /** The code of {@code Program.Unused.answer}, and the same with a return of another type. */
    private static final String RETURNS_INT = "\u0010\u002a\u00ac";
    private static final String RETURNS_OBJECT = "\u0010\u002a\u00b0";
    private static final Queue<ClassLoader> LOADERS = new ConcurrentLinkedQueue<>();
    private static final Map<ClassLoader, String> SEEN = Collections.synchronizedMap(new WeakHashMap<>());
    private static final AtomicInteger OFFERS = new AtomicInteger();

    private final String fault;

    private Meddler(String fault) {
        this.fault = fault;
    }

    public static void premain(String options, Instrumentation instrumentation) throws ReflectiveOperationException {
        System.err.println("meddler 1.0 is here with " + options);
        String fault = options.split(",")[0];
        if (fault.equals("crashes") || fault.equals("crashes-programs") && System.getProperty("sun.java.command") != null) {
            crash();
        }
        if (fault.equals("skews-at-times") && Math.random() < 0.8) {
            System.setProperty("sum", "8");
        }
        if (fault.equals("greets")) {
            System.out.println("Profiling started");
            System.setProperty("meddler.loaded", "true");
        }
        // Any agent shifts the identity hashes and the thread ids that follow.
        new Thread("unused").hashCode();
        instrumentation.addTransformer(new Meddler(fault), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name.startsWith("conform/")) {
            return null;
        }
        switch (fault) {
            case "leaks":
                LOADERS.add(loader);
                return null;
            case "invalid":
                return replace(bytes, RETURNS_INT, RETURNS_OBJECT);
            case "forgets":
                return redefined == null ? replace(bytes, "unread", "UNREAD") : null;
            case "renames":
                return redefined == null ? null : replace(bytes, "answer", "ANSWER");
            case "garbles":
                return redefined == null ? null : new byte[] {1, 2, 3, 4};
            case "throws":
                if (name.equals("Program")) {
                    throw new IllegalStateException("cannot change <" + name + ">");
                }
                return null;
            case "cuts":
                return name.equals("Program$NeverLoaded") ? Arrays.copyOf(bytes, bytes.length - 1) : null;
            case "counts":
                return replace(bytes, "unread", Integer.toString(100_000 + OFFERS.incrementAndGet()));
            case "circles":
                return name.equals("Program$NeverLoaded") ? load(name, loader) : null;
            case "mislinks":
                return name.equals("Program") ? replace(bytes, "answer", "ANSWER") : null;
            case "caches":
                SEEN.put(loader, name);
                return null;
            default:
                return null;
        }
    }

    /** What a library says that would rather be loaded as an agent. */
    static void complain() {
        if (!Boolean.getBoolean("meddler.loaded")) {
            System.err.println("Meddler attaches itself, which will not work for ever.");
            System.err.println("WARNING: A Java agent has been loaded dynamically (meddler.jar)");
        }
    }

    private static byte[] load(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader);
        } catch (ClassNotFoundException absent) {
            throw new IllegalStateException(absent);
        }
        return null;
    }

    private static void crash() throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe.getMethod("putAddress", long.class, long.class).invoke(instance.get(null), 8L, 0L);
    }

    private static byte[] replace(byte[] bytes, String old, String replacement) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replace(old, replacement).getBytes(StandardCharsets.ISO_8859_1);
    }
}
