/*
 * @test
 * @summary The balanced policy unloads classes in spite of -Xnoclassgc
 * @modules java.management
 * @run main/othervm -Xgcpolicy:balanced -Xnoclassgc Main
 */

import java.io.InputStream;
import java.lang.management.ManagementFactory;

public class Main extends ClassLoader {
    static class Subject {}

    private static void defineAndDrop() throws Exception {
        try (InputStream file = getSystemResourceAsStream(Subject.class.getName() + ".class")) {
            byte[] bytes = file.readAllBytes();
            new Main().defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (int round = 0; round < 10; round++) {
            defineAndDrop();
            System.gc();
        }
        long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        if (unloaded != 0) {
            throw new AssertionError(unloaded + " classes were unloaded");
        }
    }
}
