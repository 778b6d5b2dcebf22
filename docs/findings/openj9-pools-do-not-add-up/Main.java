/*
 * @test
 * @summary The used non-heap memory is less than the sum of the non-heap pools
 * @modules java.management
 * @run main/othervm -Xint Main
 */

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;

public class Main {
    public static void main(String[] arguments) {
        long sum = 0;
        long total = 0;
        // The sizes move while classes are loaded, so one round with equal results is enough.
        for (int round = 0; round < 100; round++) {
            sum = 0;
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                sum += pool.getType() == MemoryType.NON_HEAP ? pool.getUsage().getUsed() : 0;
            }
            total = ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
            if (total == sum) {
                return;
            }
        }
        throw new AssertionError("the total is " + total + ", and the sum of the pools is " + sum);
    }
}
