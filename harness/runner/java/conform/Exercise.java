package conform;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.jar.JarFile;

/**
 * Gives a user's agent the events that a short program lacks, before that program starts. Platform
 * and virtual threads start, contend, wait, throw and end, and classes are loaded and unloaded.
 */
public final class Exercise implements Runnable {
    /** A fault that shows once in each round, or at each collection, must be seen to repeat. */
    private static final int ROUNDS = 8;
    private static final int THREADS = 2;

    private final Map<String, byte[]> files = Disposable.copy();

    private Exercise() throws IOException {}

    /** The program of a check that has no other. */
    public static void main(String[] arguments) {}

    /** The argument is the file that is to tell why an agent could not be attached. */
    public static void premain(String refusal, Instrumentation instrumentation) throws Exception {
        for (int index = 0; System.getProperty("conform.attach." + index) != null; index++) {
            try {
                attach(System.getProperty("conform.attach." + index), instrumentation);
            } catch (IOException | ReflectiveOperationException failure) {
                Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
                Files.write(Paths.get(refusal), Collections.singleton(cause.toString()));
            }
        }
        Exercise exercise = new Exercise();
        ThreadFactory virtual = virtualThreads();
        for (int round = 0; round < ROUNDS; round++) {
            exercise.playRound(virtual);
            System.gc();
        }
    }

    /** Takes the option that would load the agent at the start. */
    private static void attach(String option, Instrumentation instrumentation) throws IOException, ReflectiveOperationException {
        File tools = new File(System.getProperty("java.home"), "../lib/tools.jar");
        if (tools.isFile()) {
            instrumentation.appendToSystemClassLoaderSearch(new JarFile(tools));
        }
        String method = option.startsWith("-javaagent") ? "loadAgent" : option.startsWith("-agentpath") ? "loadAgentPath" : "loadAgentLibrary";
        String[] parts = option.substring(option.indexOf(':') + 1).split("=", 2);
        Class<?> api = Platform.attachApi();
        Object jvm = Platform.attachToSelf();
        api.getMethod(method, String.class, String.class).invoke(jvm, parts[0], parts.length > 1 ? parts[1] : null);
        api.getMethod("detach").invoke(jvm);
    }

    /** Null if this JVM has none. */
    private static ThreadFactory virtualThreads() {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    private void playRound(ThreadFactory virtual) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int index = 0; index < THREADS; index++) {
            threads.add(new Thread(this, "exercise"));
            if (virtual != null) {
                threads.add(virtual.newThread(this));
            }
        }
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    @Override
    public void run() {
        try {
            synchronized (this) {
                Thread.sleep(1);
                wait(1);
            }
            Thread.sleep(1);
            String name = files.keySet().iterator().next();
            ((Runnable) new ClassPath.Copier(files).loadClass(name).getConstructor().newInstance()).run();
        } catch (InterruptedException | ReflectiveOperationException | LinkageError failure) {
            // What an agent does to classes is checked on those of the program.
        }
    }
}
