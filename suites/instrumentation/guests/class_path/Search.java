package class_path;

import static agents.Keeper.agent;

import agents.Attempt;
import agents.Bytes;
import agents.Keeper;
import agents.Loader;
import agents.Marker;
import conform.Report;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.jar.JarFile;

/** Appends jars to a search path, and looks for copies of the specimen. */
public final class Search {
    /** It refers to a class that is in no folder, once its copy is renamed. */
    public static final class Referrer {
        @Override
        public String toString() {
            return new agents.Specimen().toString();
        }
    }

    private Search() {}

    /** Reports the trail and the loader of each class. */
    public static void find(String... names) {
        for (String name : names) {
            Report.fact(name, found(name));
        }
    }

    public static void keeper() {
        Report.fact("loader", Keeper.class.getClassLoader());
        Report.fact("agents", Keeper.count());
    }

    private static String found(String name) {
        try {
            Class<?> type = Class.forName(name, true, ClassLoader.getSystemClassLoader());
            ClassLoader loader = type.getClassLoader();
            String by = loader == null ? "Bootstrap"
                    : loader == ClassLoader.getSystemClassLoader() ? "System" : "Other";
            return "[" + (Modifier.isAbstract(type.getModifiers()) ? "the JDK's" : Marker.trail(type)) + "] by " + by;
        } catch (ReflectiveOperationException missing) {
            return missing.getClass().getSimpleName();
        }
    }

    private static void append(String loader, String path) throws IOException {
        // The search must not depend on this object staying open.
        try (JarFile jar = new JarFile(path)) {
            if (loader.equals("Bootstrap")) {
                agent(0).appendToBootstrapClassLoaderSearch(jar);
            } else {
                agent(0).appendToSystemClassLoaderSearch(jar);
            }
        }
    }

    private static Object newReferrer() throws Exception {
        String name = "class_path.Search$Referrer";
        byte[] file = Bytes.replace(Bytes.of(name), "agents/Specimen", "extra/First");
        return new Loader().define(name, file).getConstructor().newInstance();
    }

    public static void inOrder(String loader, String first, String second) throws Exception {
        String property = System.getProperty("java.class.path");
        Report.fact("before", found("extra.First"));
        Object failed = newReferrer();
        Object unused = newReferrer();
        Attempt.value("failed reference", failed::toString);
        append(loader, first);
        Attempt.value("failed reference", failed::toString);
        Attempt.value("unused reference", unused::toString);
        Class.forName("extra.First", true, failed.getClass().getClassLoader());
        Attempt.value("failed reference", failed::toString);
        Report.fact("between", found("extra.Second"));
        append(loader, second);
        append(loader, first);
        agent(0).addTransformer(new Marker("t", "extra/Transformed"), true);
        find("extra.First", "extra.Second", "extra.Both", "extra.Transformed");
        find("agents.Specimen", "javax.net.SocketFactory");
        Report.fact("resource", ClassLoader.getSystemResource("extra/Second.class") != null);
        Report.fact("same property", property.equals(System.getProperty("java.class.path")));
    }

    /** Takes a loader, a jar and the name of a class in it, as often as needed. */
    public static void appendAndFind(String... triples) {
        for (int index = 0; index < triples.length; index += 3) {
            String loader = triples[index];
            String jar = triples[index + 1];
            String name = triples[index + 2];
            Attempt.value(name, () -> {
                append(loader, jar);
                return found(name);
            });
        }
    }
}
