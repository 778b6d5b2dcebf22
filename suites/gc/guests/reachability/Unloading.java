package reachability;

import conform.ClassFiles;
import conform.Report;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Keeps one copy of {@link Plugin} by each of the ties that its arguments name, then drops all. */
public final class Unloading {
    private static final String PLUGIN = "reachability.Plugin";

    private static final List<Reference<?>> CLASSES = new ArrayList<>();
    private static final List<Object> TIES = new ArrayList<>();
    private static Runnable handedOver;

    private Unloading() {}

    public static void main(String[] ties) throws Exception {
        for (String tie : ties) {
            TIES.add(tie(tie));
        }
        // The last copy has no tie but its frame.
        load().run();
        TIES.clear();
        report();
    }

    public static void handOver(Runnable instance) {
        handedOver = instance;
    }

    public static void whilePluginRuns() {
        try {
            report();
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    private static Object tie(String name) throws Exception {
        Runnable instance = load();
        Class<?> type = instance.getClass();
        switch (name) {
            case "none":
                return null;
            case "instance":
                return instance;
            case "class":
                return type;
            case "loader":
                return type.getClassLoader();
            case "child":
                return new Loader(type.getClassLoader());
            case "array":
                return Array.newInstance(type, 0);
            case "matrix":
                return Array.newInstance(type, 0, 0);
            case "long array":
                // Collectors mark such an array in slices.
                return Array.newInstance(type, 20_000);
            default:
                throw new IllegalArgumentException(name);
        }
    }

    private static Runnable load() throws Exception {
        Loader loader = new Loader(Unloading.class.getClassLoader());
        loader.definePlugin();
        CLASSES.add(new WeakReference<>(Class.forName(PLUGIN, true, loader)));
        Runnable instance = handedOver;
        handedOver = null;
        return instance;
    }

    private static void report() throws InterruptedException {
        Collect.settle();
        Report.fact("classes", Referents.states(CLASSES.toArray(new Reference<?>[0])));
        Report.fact("unloaded", ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    }

    private static final class Loader extends ClassLoader {
        Loader(ClassLoader parent) {
            super(parent);
        }

        void definePlugin() throws IOException {
            byte[] bytes = ClassFiles.read(Unloading.class, PLUGIN);
            defineClass(PLUGIN, bytes, 0, bytes.length);
        }
    }
}
