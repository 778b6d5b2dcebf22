/*
 * @test
 * @summary getThreadAllocatedBytes accepts a thread id below 1
 * @modules jdk.management
 * @run main/othervm Main
 */

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

public class Main {
    public static void main(String[] arguments) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try {
            throw new AssertionError("the result for the id 0 is " + threads.getThreadAllocatedBytes(0));
        } catch (IllegalArgumentException due) {
            System.out.println("the id 0 is refused");
        }
    }
}
