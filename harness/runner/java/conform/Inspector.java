package conform;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sees what a user's agent does to classes. It is loaded before that agent with no options, and
 * after it with a folder. As the program ends, it links and retransforms the classes, and writes
 * a kind, a name and a message per line to {@code inspection} there.
 */
public final class Inspector implements ClassFileTransformer {
    /** In the order in which a JVM calls them. A retransformation leaves the first out. */
    private enum Place { FIRST, FIRST_CAPABLE, LAST }

    private static final Map<String, Seen> SEEN = new ConcurrentHashMap<>();

    private final Place place;

    private Inspector(Place place) {
        this.place = place;
    }

    public static void premain(String folder, Instrumentation instrumentation) {
        if (folder != null) {
            instrumentation.addTransformer(new Inspector(Place.LAST), true);
            Runtime.getRuntime().addShutdownHook(new Inspection(instrumentation, Paths.get(folder)));
            return;
        }
        // What a transformer loads while it runs could be the very class that it is offered.
        for (Place place : Place.values()) {
            new Inspector(place).transform(null, "", null, null, new byte[0]);
        }
        // The agent is not to see these either.
        Arrays.asList(Inspection.class, Stranger.class).size();
        instrumentation.addTransformer(new Inspector(Place.FIRST));
        instrumentation.addTransformer(new Inspector(Place.FIRST_CAPABLE), true);
    }

    private static String key(String name, ClassLoader loader) {
        return name + " " + System.identityHashCode(loader);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name != null && !name.startsWith("conform/")) {
            String key = key(name.replace('/', '.'), loader);
            SEEN.putIfAbsent(key, new Seen(name.replace('/', '.')));
            SEEN.get(key).pass(place, loader, redefined != null, bytes);
        }
        return null;
    }

    private static final class Seen {
        final String name;
        ClassLoader loader;
        byte[] first;
        byte[] start;
        byte[] offered;
        /** These two are null if nobody has changed it. */
        volatile byte[] original;
        volatile byte[] changed;
        volatile boolean wasRetransformed;
        /** Whether a transformer that a retransformation calls changed it the last time. */
        volatile boolean wasChangedAgain;

        Seen(String name) {
            this.name = name;
        }

        synchronized void pass(Place place, ClassLoader definer, boolean isRedefinition, byte[] bytes) {
            wasRetransformed |= isRedefinition;
            if (place == Place.FIRST) {
                first = bytes;
            } else if (place == Place.FIRST_CAPABLE) {
                start = first == null ? bytes : first;
                offered = bytes;
                first = null;
            } else if (offered != null) {
                wasChangedAgain = !Arrays.equals(offered, bytes);
                if (!Arrays.equals(start, bytes)) {
                    original = start;
                    changed = bytes;
                    loader = definer;
                }
                start = offered = null;
            }
        }
    }

    /** Defines a class beside the one that the program has or wanted. */
    private static final class Stranger extends ClassLoader {
        Stranger(ClassLoader parent) {
            super(parent);
        }

        Throwable flawOf(byte[] bytes) {
            try {
                return flawOf(defineClass(null, bytes, 0, bytes.length));
            } catch (LinkageError | SecurityException refusal) {
                return refusal;
            }
        }

        /** Reflection links a class, and so verifies it. */
        static Throwable flawOf(Class<?> type) {
            try {
                type.getDeclaredConstructors();
                return null;
            } catch (LinkageError flaw) {
                return flaw;
            }
        }
    }

    private static final class Inspection extends Thread {
        private final Instrumentation instrumentation;
        private final Path folder;
        private final List<String> lines = new ArrayList<>();

        Inspection(Instrumentation instrumentation, Path folder) {
            super("inspection");
            this.instrumentation = instrumentation;
            this.folder = folder;
        }

        @Override
        public void run() {
            try {
                Path earlier = folder.resolve("classes");
                inspect(Files.exists(earlier) ? new HashSet<>(Files.readAllLines(earlier)) : null);
                Files.write(folder.resolve("inspection"), lines);
            } catch (IOException unwritable) {
                throw new UncheckedIOException(unwritable);
            }
        }

        /** Takes the classes that the program has without the agent, so as to leave out the agent's own. */
        private void inspect(Set<String> programs) {
            Set<Seen> undefined = new HashSet<>(SEEN.values());
            List<Class<?>> linked = new ArrayList<>();
            List<Class<?>> changedAgain = new ArrayList<>();
            for (Class<?> type : instrumentation.getAllLoadedClasses()) {
                Seen seen = seen(type);
                if (seen == null || !undefined.remove(seen)) {
                    continue;
                }
                boolean isPrograms = type.getClassLoader() != null && (programs == null || programs.contains(seen.name));
                if (!isPrograms && seen.changed == null && !seen.wasRetransformed) {
                    continue;
                }
                note(seen.changed == null ? "same" : "changed", seen.name, "");
                if (verifies(seen, Stranger.flawOf(type)) && instrumentation.isModifiableClass(type)) {
                    linked.add(type);
                    if (seen.wasChangedAgain) {
                        changedAgain.add(type);
                    }
                }
            }
            for (Seen seen : undefined) {
                if (seen.changed != null) {
                    note("changed", seen.name, "");
                    verifies(seen, new Stranger(seen.loader).flawOf(seen.changed));
                }
            }
            retransform(linked);
            for (Class<?> type : changedAgain) {
                if (!seen(type).wasChangedAgain) {
                    note("lost", type.getName(), "");
                }
            }
        }

        private static Seen seen(Class<?> type) {
            return SEEN.get(key(type.getName(), type.getClassLoader()));
        }

        private boolean verifies(Seen seen, Throwable flaw) {
            if (seen.changed != null && isInvalid(flaw) && !isInvalid(new Stranger(seen.loader).flawOf(seen.original))) {
                note("invalid", seen.name, flaw);
            }
            return flaw == null;
        }

        private static boolean isInvalid(Throwable flaw) {
            return flaw instanceof VerifyError || flaw instanceof ClassFormatError;
        }

        /** One refusal stops all, so the list is halved until each has its class. */
        private void retransform(List<Class<?>> types) {
            try {
                if (!types.isEmpty()) {
                    instrumentation.retransformClasses(types.toArray(new Class<?>[0]));
                }
            } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError refusal) {
                if (types.size() == 1) {
                    note("refused", types.get(0).getName(), refusal);
                } else {
                    retransform(types.subList(0, types.size() / 2));
                    retransform(types.subList(types.size() / 2, types.size()));
                }
            }
        }

        private void note(String kind, String name, Object message) {
            lines.add(kind + "\t" + name + "\t" + String.valueOf(message).split("\n", 2)[0]);
        }
    }
}
