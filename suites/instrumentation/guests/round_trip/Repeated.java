import conform.Report;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes "Identity" or "Redefinition", a number of batches, their length, and classes. It installs
 * those again and again, and reports after each batch what should stay level.
 */
public final class Repeated {
    public static void main(String[] arguments) throws Exception {
        Class<?>[] classes = new Class<?>[arguments.length - 3];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = Class.forName(arguments[i + 3]);
        }
        report(classes);
        for (int batch = Integer.parseInt(arguments[1]); batch > 0; batch--) {
            for (int count = Integer.parseInt(arguments[2]); count > 0; count--) {
                if (arguments[0].equals("Redefinition")) {
                    ClassVersions.install("Redefine", count % 2 == 0 ? "second" : "application", classes);
                } else {
                    new ClassVersions.Exchange(null, classes).retransform();
                }
            }
            report(classes);
        }
    }

    private static void report(Class<?>[] classes) throws Exception {
        List<String> results = new ArrayList<>();
        for (Class<?> type : classes) {
            for (Method method : type.getDeclaredMethods()) {
                results.add(method + " " + Reflected.calls(method, false));
            }
        }
        results.sort(null);
        Report.fact("results", results.hashCode());
        ClassVersions.Exchange exchange = new ClassVersions.Exchange(new byte[classes.length][], classes);
        exchange.retransform();
        for (int i = 0; i < classes.length; i++) {
            byte[] offered = exchange.offered[i];
            Report.fact("constants of " + classes[i].getName(), (offered[8] & 0xff) << 8 | offered[9] & 0xff);
        }
        System.gc();
        System.gc();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) {
                Report.fact("metaspace", pool.getUsage().getUsed());
            }
        }
    }
}
