package sharing;

import static agents.Keeper.agent;

import agents.Bytes;
import agents.Marker;
import agents.Transformer;
import conform.Report;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Locale;
import transformers.Witness;

/** Loads classes that an archive may hold. */
public final class Shared {
    public static class Base {
        @Override
        public String toString() {
            return "trail:";
        }
    }

    public static final class Derived extends Base {}

    public static final class Untouched {
        @Override
        public String toString() {
            return "trail:";
        }
    }

    private Shared() {}

    public static void offers(String... names) throws Exception {
        Witness witness = new Witness();
        agent(0).addTransformer(witness);
        for (String name : names) {
            Class<?> type = Class.forName(name, false, Shared.class.getClassLoader());
            StringBuilder offers = new StringBuilder();
            for (Witness.Call call : witness.take(name)) {
                offers.append(Arrays.equals(call.file, Bytes.of(name)) ? "its file" : "other bytes");
                offers.append(call.loader == type.getClassLoader() ? "" : " with another loader");
                boolean rightDomain = call.loader == null || call.domain == type.getProtectionDomain();
                offers.append(rightDomain ? "" : " in another domain");
            }
            Report.fact(name, "[" + offers + "]");
        }
    }

    /** Renames the source file of a JDK class, which its stack traces then show. */
    public static void transformJdkClass(String occasion) throws Exception {
        Transformer renamer = new Transformer("java/text/SimpleDateFormat") {
            @Override
            protected byte[] change(byte[] file) {
                return Bytes.replace(file, "SimpleDateFormat.java", "Changed.java");
            }
        };
        Class.forName("java.text.Format");
        if (occasion.equals("Load")) {
            agent(0).addTransformer(renamer, true);
        } else {
            Class<?> type = Class.forName("java.text.SimpleDateFormat");
            agent(0).addTransformer(renamer, true);
            agent(0).retransformClasses(type);
        }
        Report.fact("source", sourceOfDateFormat());
        agent(0).removeTransformer(renamer);
        Witness witness = new Witness();
        agent(0).addTransformer(witness, true);
        agent(0).retransformClasses(SimpleDateFormat.class);
        for (Witness.Call call : witness.take(SimpleDateFormat.class.getName())) {
            String file = new String(call.file, "ISO-8859-1");
            Report.fact("starts from the original",
                    file.contains("SimpleDateFormat.java") && !file.contains("Changed.java"));
        }
    }

    private static String sourceOfDateFormat() {
        try {
            return "no refusal of " + new SimpleDateFormat(null, Locale.ROOT);
        } catch (NullPointerException expected) {
            for (StackTraceElement frame : expected.getStackTrace()) {
                if (frame.getClassName().equals("java.text.SimpleDateFormat")) {
                    return frame.getFileName();
                }
            }
            throw expected;
        }
    }

    public static void transformApplication() throws Exception {
        offers("sharing.Shared$Untouched");
        agent(0).addTransformer(new Marker("a", "sharing/Shared$Base"));
        agent(0).addTransformer(new Marker("B", "sharing/Shared$Base"), true);
        Class<?> derived = Class.forName("sharing.Shared$Derived");
        Marker.report("inherited", derived);
        agent(0).addTransformer(new Marker("C", "sharing/Shared$"), true);
        agent(0).retransformClasses(derived.getSuperclass());
        Marker.report("inherited after retransformation", derived);
        Class<?> untouched = Class.forName("sharing.Shared$Untouched");
        for (int round = 0; round < 2; round++) {
            agent(0).retransformClasses(untouched);
            Marker.report("shared and retransformed", untouched);
        }
    }
}
