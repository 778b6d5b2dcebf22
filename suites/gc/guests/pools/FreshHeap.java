package pools;

import conform.Report;
import java.lang.management.ManagementFactory;

/** Reports the size of a heap in which next to nothing has been allocated. */
public final class FreshHeap {
    private FreshHeap() {}

    public static void main(String[] arguments) {
        Report.fact("committed", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted());
        Report.fact("total", Runtime.getRuntime().totalMemory());
    }
}
