// flags: -Xbatch -XX:TieredStopAtLevel=1
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

public class Main {
    private static final MethodHandle HANDLE = handle();

    private static Instrumentation agent;

    static class Callee {
        static String version() {
            return "<old>";
        }
    }

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    private static MethodHandle handle() {
        try {
            return MethodHandles.lookup().findStatic(Callee.class, "version", MethodType.methodType(String.class));
        } catch (ReflectiveOperationException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    private static String call() throws Throwable {
        return (String) HANDLE.invokeExact();
    }

    public static void main(String[] arguments) throws Throwable {
        for (int count = 0; count < 10_000; count++) {
            call();
        }
        String file = new String(Files.readAllBytes(Paths.get("Main$Callee.class")), StandardCharsets.ISO_8859_1);
        byte[] revised = file.replace("<old>", "<new>").getBytes(StandardCharsets.ISO_8859_1);
        agent.redefineClasses(new ClassDefinition(Callee.class, revised));
        String seen = call();
        System.out.println("directly: " + Callee.version() + ", through the handle: " + seen);
        System.exit(seen.equals("<new>") ? 0 : 1);
    }
}
