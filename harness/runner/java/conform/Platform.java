package conform;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;

/** All that guests know of an operating system. */
public final class Platform {
    private Platform() {}

    public static String processId() throws IOException {
        // The bean would load a hundred classes.
        File self = new File("/proc/self");
        return self.exists()
                ? self.getCanonicalFile().getName()
                : ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
    }

    /** By reflection, since javac 8 does not see that class. */
    public static Class<?> attachApi() throws ClassNotFoundException {
        return Class.forName("com.sun.tools.attach.VirtualMachine");
    }

    /** This JVM, as an instance of {@link #attachApi}. */
    public static Object attachToSelf() throws IOException, ReflectiveOperationException {
        return attachApi().getMethod("attach", String.class).invoke(null, processId());
    }

    /** It needs {@code os.linux}. */
    public static String residentKibibytes() throws IOException {
        for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
            if (line.startsWith("VmRSS:")) {
                return line.substring(6, line.length() - 2).trim();
            }
        }
        throw new IOException("the system does not tell the resident size");
    }
}
