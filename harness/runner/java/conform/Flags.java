package conform;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** A guest that reports the value of each HotSpot flag named in its arguments, or "absent". */
public final class Flags {
    private Flags() {}

    public static String value(String name) {
        try {
            return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption(name)
                    .getValue();
        } catch (IllegalArgumentException unknownOrLocked) {
            return "absent";
        }
    }

    public static void main(String[] names) {
        for (String name : names) {
            Report.fact(name, value(name));
        }
    }
}
