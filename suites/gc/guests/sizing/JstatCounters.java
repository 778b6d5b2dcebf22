package sizing;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The counters that jstat shows. Unlike the beans, they include both survivor spaces. */
final class JstatCounters {
    private static final String PREFIX = "sun.gc.";

    private static final Map<String, Object> COUNTERS = new HashMap<>();
    private static Method getValue;

    private JstatCounters() {}

    /** The counter's value, or 0 if the collector has none of that name. */
    static long read(String name) throws ReflectiveOperationException {
        if (getValue == null && System.getProperty("counters") == null) {
            findCounters();
        }
        Object counter = COUNTERS.get(PREFIX + name);
        return counter == null ? 0 : (Long) getValue.invoke(counter);
    }

    private static void findCounters() throws ReflectiveOperationException {
        Class<?> helper = Class.forName("sun.management.ManagementFactoryHelper");
        Object bean = helper.getMethod("getHotspotMemoryMBean").invoke(null);
        Method list = Class.forName("sun.management.HotspotMemoryMBean")
                .getMethod("getInternalMemoryCounters");
        Class<?> type = Class.forName("sun.management.counter.Counter");
        Method getName = type.getMethod("getName");
        for (Object counter : (List<?>) list.invoke(bean)) {
            COUNTERS.put((String) getName.invoke(counter), counter);
        }
        getValue = type.getMethod("getValue");
    }
}
