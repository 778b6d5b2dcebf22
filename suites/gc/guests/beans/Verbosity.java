package beans;

import conform.Report;
import java.io.File;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;

/**
 * Takes "Memory" or "ClassLoading" and values for its {@code setVerbose}. At first and after each
 * value it collects, loads a class and reports the state.
 */
public final class Verbosity {
    private static final MemoryMXBean MEMORY = ManagementFactory.getMemoryMXBean();
    private static final ClassLoadingMXBean CLASS_LOADING = ManagementFactory.getClassLoadingMXBean();

    private Verbosity() {}

    public static void main(String[] arguments) throws ClassNotFoundException {
        stage(0);
        for (int index = 1; index < arguments.length; index++) {
            if (arguments[0].equals("Memory")) {
                MEMORY.setVerbose(Boolean.parseBoolean(arguments[index]));
            } else {
                CLASS_LOADING.setVerbose(Boolean.parseBoolean(arguments[index]));
            }
            stage(index);
        }
    }

    private static void stage(int index) throws ClassNotFoundException {
        File log = new File("verbose.log");
        long length = log.length();
        Report.fact("stage", index);
        MEMORY.gc();
        Class.forName("beans.Verbosity$Loaded" + index);
        Report.fact("file grew", log.length() > length);
        Report.fact("Memory", MEMORY.isVerbose());
        Report.fact("ClassLoading", CLASS_LOADING.isVerbose());
    }

    interface Loaded0 {}

    interface Loaded1 {}

    interface Loaded2 {}

    interface Loaded3 {}

    interface Loaded4 {}
}
