import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;

public class Main extends Thread implements ClassFileTransformer {
    private static Instrumentation agent;
    private static byte[] file;
    private static volatile int spoilt;

    static class Target {}

    public static void premain(String options, Instrumentation given) {
        agent = given;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
        if (type == null) {
            return null;
        }
        if (ByteBuffer.wrap(bytes).getInt() != 0xcafebabe) {
            spoilt++;
        }
        return file;
    }

    @Override
    public void run() {
        try {
            while (true) {
                agent.redefineClasses(new ClassDefinition(Target.class, file));
            }
        } catch (Exception unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    public static void main(String[] arguments) throws Exception {
        file = Files.readAllBytes(Paths.get("Main$Target.class"));
        Main redefiner = new Main();
        agent.addTransformer(redefiner, true);
        redefiner.start();
        for (int round = 0; round < 300 && spoilt == 0; round++) {
            agent.retransformClasses(Target.class);
        }
        System.out.println(spoilt + " offers did not start with 0xCAFEBABE");
        Runtime.getRuntime().halt(spoilt == 0 ? 0 : 1);
    }
}
