package conform;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sees what a user's agent does to classes. It is loaded before that agent with no options, and
 * after it with a folder. As the program ends, it loads the rest of the class path, links and
 * retransforms the classes, and writes a kind, a name and a message per line to {@code inspection}
 * there.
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
        Arrays.asList(Inspection.class, Stranger.class, ClassPath.class, ClassPath.Copier.class, Disposable.class).size();
        instrumentation.addTransformer(new Inspector(Place.FIRST));
        instrumentation.addTransformer(new Inspector(Place.FIRST_CAPABLE), true);
    }

    private static String key(String name, ClassLoader loader) {
        return name + " " + System.identityHashCode(loader);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name != null && !name.startsWith("conform/") && !(loader instanceof ClassPath.Copier)) {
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
        /** What went into the last retransformation, and what came out. */
        byte[][] last;
        /** Whether two retransformations have made different classes of the same bytes. */
        volatile boolean isUnsteady;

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
                if (isRedefinition && Thread.currentThread() instanceof Inspection) {
                    isUnsteady |= last != null && Arrays.equals(last[0], offered) && !Arrays.equals(last[1], bytes);
                    last = new byte[][] {offered, bytes};
                }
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
        /** HotSpot takes a few milliseconds for each. */
        private static final int MOST_UNUSED_RETRANSFORMED = 1000;
        private static final int COPIED_CLASSES = 10;
        private static final int LOADERS = 20;
        private static final int MOST_COLLECTIONS = 10;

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
                Set<Seen> used = new HashSet<>(SEEN.values());
                List<Class<?>> classPath = loadClassPath();
                inspect(Files.exists(earlier) ? new HashSet<>(Files.readAllLines(earlier)) : null, used);
                checkUnloading(classPath);
                Files.write(folder.resolve("inspection"), lines);
            } catch (IOException | InterruptedException failure) {
                throw new IllegalStateException(failure);
            }
        }

        /** No class is initialised, so none of the program's code runs. */
        private List<Class<?>> loadClassPath() throws IOException {
            List<Class<?>> loaded = new ArrayList<>();
            for (String name : ClassPath.names()) {
                try {
                    Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
                    type.getDeclaredConstructors();
                    loaded.add(type);
                } catch (ClassNotFoundException | LinkageError | RuntimeException flaw) {
                    note("unloadable", name, flaw);
                }
            }
            return loaded;
        }

        /** Offers the agent some of the program's classes from loaders that are then dropped. */
        private void checkUnloading(List<Class<?>> classPath) throws IOException, InterruptedException {
            Map<String, byte[]> files = new HashMap<>(Disposable.copy());
            for (boolean isChanged : new boolean[] {true, false}) {
                for (Class<?> type : classPath) {
                    Seen seen = seen(type);
                    if (files.size() <= COPIED_CLASSES && seen != null && (seen.changed != null) == isChanged) {
                        files.put(type.getName(), ClassPath.read(type.getName()));
                    }
                }
            }
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            for (int index = 0; index < LOADERS; index++) {
                loaders.add(loadCopies(files));
            }
            // An agent may remember the last loader that it has seen.
            loadCopies(files);
            for (int round = 0; round < MOST_COLLECTIONS && !loaders.isEmpty(); round++) {
                System.gc();
                for (Iterator<WeakReference<ClassLoader>> each = loaders.iterator(); each.hasNext(); ) {
                    if (each.next().get() == null) {
                        each.remove();
                    }
                }
                if (!loaders.isEmpty()) {
                    // A weak map drops its old values only when it is used, or a thread cleans it.
                    Thread.sleep(20L * round);
                    loadCopies(files);
                }
            }
            if (!loaders.isEmpty()) {
                note("kept", "", loaders.size() + " of " + LOADERS);
            }
        }

        private static WeakReference<ClassLoader> loadCopies(Map<String, byte[]> files) {
            ClassLoader loader = new ClassPath.Copier(files);
            for (String name : files.keySet()) {
                try {
                    Stranger.flawOf(loader.loadClass(name));
                } catch (ClassNotFoundException | LinkageError | SecurityException refusal) {
                    // A copy may lack access to its package, and the agent has seen it all the same.
                }
            }
            return new WeakReference<>(loader);
        }

        /** Takes the classes that the program has without the agent, so as to leave out the agent's own. */
        private void inspect(Set<String> programs, Set<Seen> used) {
            int unused = 0;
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
                if (verifies(seen, Stranger.flawOf(type)) && instrumentation.isModifiableClass(type)
                        && (used.contains(seen) || unused++ < MOST_UNUSED_RETRANSFORMED)) {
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
            List<Class<?>> repeated = new ArrayList<>();
            for (Class<?> type : linked) {
                if (seen(type).wasChangedAgain) {
                    repeated.add(type);
                }
            }
            // The first retransformation may have been offered other bytes than all later ones.
            retransform(repeated);
            retransform(repeated);
            for (Class<?> type : repeated) {
                if (seen(type).isUnsteady) {
                    note("unsteady", type.getName(), "");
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
