import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

public class Main {
    static class Old {
        static final double ZERO = 0.0;

        static double value() {
            return 1;
        }
    }

    static class New {
        static final double ZERO = 0.0;

        static double value() {
            return -0.0;
        }
    }

    public static void premain(String options, Instrumentation agent) throws Exception {
        String file = new String(Files.readAllBytes(Paths.get("Main$New.class")), StandardCharsets.ISO_8859_1);
        byte[] renamed = file.replace("New", "Old").getBytes(StandardCharsets.ISO_8859_1);
        agent.redefineClasses(new ClassDefinition(Old.class, renamed));
    }

    public static void main(String[] arguments) {
        System.out.println("loaded: " + New.value() + ", redefined: " + Old.value());
        System.exit(Double.compare(Old.value(), -0.0) == 0 ? 0 : 1);
    }
}
