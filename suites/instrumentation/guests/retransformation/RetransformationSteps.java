import agents.Keeper;
import conform.Report;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;

/**
 * Takes steps: "load", "retransform", "redefine=VERSION", and "capable=ANSWER" or "incapable=ANSWER"
 * for a transformer. An answer is a version, "copy" or "null", or else "removed".
 */
public final class RetransformationSteps {
    private static final String TARGET = "RetransformationSteps$Target";

    private static int step;

    static final class Target {
        static String word() {
            return "alpha";
        }
    }

    private static final class Transformer implements ClassFileTransformer {
        private final String kind;
        private String answer;

        Transformer(String kind) {
            this.kind = kind;
        }

        void answer(String given) {
            Keeper.agent(0).removeTransformer(this);
            answer = given;
            if (!given.equals("removed")) {
                Keeper.agent(0).addTransformer(this, kind.equals("capable"));
            }
        }

        @Override
        public byte[] transform(
                ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
            if (!TARGET.equals(name)) {
                return null;
            }
            try {
                Report.fact("called in " + step, kind);
                ClassVersions.save(new File(kind + "-" + step + ".class"), bytes);
                if (answer.equals("null")) {
                    return null;
                }
                return answer.equals("copy") ? bytes.clone() : ClassVersions.read(answer, name);
            } catch (IOException thrown) {
                // The JVM would swallow it.
                Report.error("the transformer threw " + thrown);
                return null;
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Transformer capable = new Transformer("capable");
        Transformer incapable = new Transformer("incapable");
        for (step = 0; step < arguments.length; step++) {
            String[] parts = arguments[step].split("=");
            if (parts[0].endsWith("capable")) {
                (parts[0].equals("capable") ? capable : incapable).answer(parts[1]);
                continue;
            }
            try {
                if (parts[0].equals("retransform")) {
                    Keeper.agent(0).retransformClasses(Target.class);
                } else if (parts[0].equals("redefine")) {
                    ClassVersions.install("Redefine", parts[1], Target.class);
                }
            } catch (UnsupportedOperationException refusal) {
                Report.fact("refused", step);
            }
            Report.fact("word after " + step, Target.word());
        }
    }
}
