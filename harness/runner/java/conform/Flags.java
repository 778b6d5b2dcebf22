package conform;

import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.util.Arrays;

/** A guest that reports the value of each HotSpot flag named in its arguments, or "absent". */
public final class Flags {
    private Flags() {}

    public static String value(String name) {
        try {
            Object option = call("getVMOption", name);
            return (String) option.getClass().getMethod("getValue").invoke(option);
        } catch (IllegalArgumentException unknownOrLocked) {
            return "absent";
        } catch (ReflectiveOperationException notHotSpot) {
            throw new IllegalStateException(notHotSpot);
        }
    }

    /** Sets a manageable flag. */
    public static void set(String name, String value) {
        call("setVMOption", name, value);
    }

    /** By reflection, since older releases of OpenJ9 have the bean's interface without its methods. */
    private static Object call(String method, String... arguments) {
        Class<?>[] types = new Class<?>[arguments.length];
        Arrays.fill(types, String.class);
        try {
            Class<?> type = Class.forName("com.sun.management.HotSpotDiagnosticMXBean");
            Object bean = ManagementFactory.getPlatformMXBean(type.asSubclass(PlatformManagedObject.class));
            return type.getMethod(method, types).invoke(bean, (Object[]) arguments);
        } catch (ReflectiveOperationException failed) {
            Throwable cause = failed.getCause();
            throw cause instanceof RuntimeException ? (RuntimeException) cause : new IllegalStateException(failed);
        }
    }

    public static void main(String[] names) {
        for (String name : names) {
            Report.fact(name, value(name));
        }
    }
}
