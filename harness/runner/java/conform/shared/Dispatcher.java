package conform.shared;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.security.PermissionCollection;
import java.security.Permissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs case after case on its main thread, each with its guests in a new class loader. Only this
 * package is on the class path of such a JVM.
 *
 * <p>A request on stdin is the number of its fields, the guests' folders, and what a {@link Turn}
 * takes, each ended by NUL. The answer is a mark at the end of the case's stdout and stderr.
 */
public final class Dispatcher {
    /** Set as the case's {@code conform.Turn} is initialised, which spares a call by reflection. */
    public static Turn turn;

    private static final byte[] MARK = {0, 't', 'u', 'r', 'n', 0};

    private static List<Thread> earlierThreads;

    private Dispatcher() {}

    public interface Turn {
        void take(String[] request) throws Throwable;

        boolean leftThreads(List<Thread> newThreads);

        void endJvm();
    }

    public static void main(String[] arguments) throws Throwable {
        InputStream requests = System.in;
        FileOutputStream stdout = new FileOutputStream(FileDescriptor.out);
        FileOutputStream stderr = new FileOutputStream(FileDescriptor.err);
        earlierThreads = threads();
        for (String count = field(requests); count != null; count = field(requests)) {
            ClassLoader loader = loader(field(requests));
            String[] request = new String[Integer.parseInt(count) - 1];
            for (int index = 0; index < request.length; index++) {
                request[index] = field(requests);
            }
            System.setIn(new ByteArrayInputStream(new byte[0]));
            Thread.currentThread().setContextClassLoader(loader);
            Class.forName("conform.Turn", true, loader);
            turn.take(request);
            if (Thread.interrupted() || turn.leftThreads(newThreads())) {
                // The next case could see what this one left, so it gets another JVM.
                turn.endJvm();
            }
            stdout.write(MARK);
            stderr.write(MARK);
        }
    }

    /** Waits for those that would keep a JVM from ending. */
    public static void awaitUserThreads() throws InterruptedException {
        for (Thread thread : newThreads()) {
            if (!thread.isDaemon()) {
                thread.join();
                awaitUserThreads();
                return;
            }
        }
    }

    private static List<Thread> newThreads() {
        List<Thread> threads = threads();
        threads.removeAll(earlierThreads);
        return threads;
    }

    private static List<Thread> threads() {
        ThreadGroup system = Thread.currentThread().getThreadGroup().getParent();
        Thread[] threads = new Thread[system.activeCount() + 1];
        int count = system.enumerate(threads);
        return new ArrayList<>(Arrays.asList(threads).subList(0, count));
    }

    private static ClassLoader loader(String path) throws IOException {
        String[] folders = path.split(File.pathSeparator);
        URL[] urls = new URL[folders.length];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = new File(folders[index]).toURI().toURL();
        }
        return new URLClassLoader(urls) {
            /** Working out the usual permissions would cost more than most cases. */
            @Override
            protected PermissionCollection getPermissions(CodeSource source) {
                return new Permissions();
            }
        };
    }

    /** Gives null at the end of the input. */
    private static String field(InputStream input) throws IOException {
        ByteArrayOutputStream field = new ByteArrayOutputStream();
        for (int octet = input.read(); octet != 0; octet = input.read()) {
            if (octet < 0) {
                return null;
            }
            field.write(octet);
        }
        return field.toString("UTF-8");
    }
}
