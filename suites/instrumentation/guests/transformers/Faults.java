package transformers;

import static agents.Keeper.agent;

import agents.Attempt;
import agents.Bytes;
import agents.Loader;
import agents.Marker;
import agents.Transformer;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;

/** Transformers that throw, and transformers that return what is no class. */
public final class Faults {
    private static final String SPECIMEN = "agents.Specimen";
    private static final Instrumentation AGENT = agent(0);

    private static final class Failing extends Transformer {
        private final String way;

        Failing(String way) {
            this.way = way;
        }

        @Override
        protected byte[] change(byte[] file) throws IllegalClassFormatException {
            Marker.noteCall("!");
            switch (way) {
                case "null":
                    return null;
                case "same array":
                    return file;
                case "IllegalClassFormatException":
                    throw new IllegalClassFormatException();
                case "RuntimeException":
                    throw new IllegalStateException();
                case "LinkageError":
                    throw new ClassFormatError();
                case "OutOfMemoryError":
                    throw new OutOfMemoryError();
                default:
                    return new byte[overflow()];
            }
        }

        private int overflow() {
            return overflow() + 1;
        }
    }

    private static final class Fixed extends Transformer {
        private final byte[] result;

        Fixed(byte[] result) {
            this.result = result;
        }

        @Override
        protected byte[] change(byte[] file) {
            return result;
        }
    }

    private Faults() {}

    /** Each way stands first, in the middle and last among the capable transformers. */
    public static void withoutResult(String... ways) throws Exception {
        for (String way : ways) {
            Report.fact("way", way);
            Transformer[] chain = {
                new Failing(way), new Marker("a"),
                new Failing(way), new Marker("B"), new Failing(way), new Marker("C"), new Failing(way),
            };
            for (int index = 0; index < chain.length; index++) {
                AGENT.addTransformer(chain[index], index >= 2);
            }
            Order.reportEachOccasion(AGENT);
            for (Transformer transformer : chain) {
                AGENT.removeTransformer(transformer);
            }
        }
    }

    private static byte[] spoiled(String flaw) throws Exception {
        byte[] file = Bytes.marked(Bytes.specimen(), "x");
        switch (flaw) {
            case "empty":
                return new byte[0];
            case "truncated":
                return Arrays.copyOf(file, file.length - 1);
            case "extra byte":
                return Arrays.copyOf(file, file.length + 1);
            case "bad magic":
                file[0] = 0;
                return file;
            case "future version":
                file[6] = 1;
                return file;
            case "other name":
                return Bytes.replace(file, "agents/Specimen", "agents/Other");
            case "unverifiable":
                // Turns the areturn that follows the ldc of toString into an ireturn.
                for (int index = file.length - 1; ; index--) {
                    if (file[index] == (byte) 0xb0 && file[index - 2] == 0x12) {
                        file[index] = (byte) 0xac;
                        return file;
                    }
                }
            default:
                throw new IllegalArgumentException(flaw);
        }
    }

    public static void badResults(String... flaws) throws Exception {
        byte[] sound = Bytes.specimen();
        for (String flaw : flaws) {
            Class<?> loaded = Loader.specimen();
            Loader loader = new Loader();
            Transformer spoiler = new Fixed(spoiled(flaw));
            AGENT.addTransformer(spoiler, true);
            Attempt.value(flaw + " at load", () -> "[" + Marker.trail(loader.define(SPECIMEN, sound)) + "]");
            Attempt.effect(flaw + " at retransformation", () -> AGENT.retransformClasses(loaded));
            Attempt.effect(flaw + " at redefinition", () -> AGENT.redefineClasses(new ClassDefinition(loaded, sound)));
            AGENT.removeTransformer(spoiler);
            Report.fact(flaw + " left", "[" + Marker.trail(loaded) + "]");
            Attempt.value(flaw + " loaded again", () -> "[" + Marker.trail(loader.define(SPECIMEN, sound)) + "]");
            AGENT.retransformClasses(loaded);
            Report.fact(flaw + " retransformed again", "[" + Marker.trail(loaded) + "]");
        }
    }

    public static void repair() throws Exception {
        byte[] garbage = {1, 2, 3};
        byte[] sound = Bytes.marked(Bytes.specimen(), "r");
        Witness witness = new Witness();
        agent(1).addTransformer(witness);
        agent(1).addTransformer(new Fixed(sound));
        Class<?> type = new Loader().define(SPECIMEN, garbage);
        Report.fact("garbage from the loader", Marker.trail(type));
        AGENT.redefineClasses(new ClassDefinition(type, garbage));
        Report.fact("garbage in a redefinition", Marker.trail(type));
        AGENT.addTransformer(new Fixed(new byte[] {4, 5}));
        Report.fact("garbage from a transformer", Marker.trail(Loader.specimen()));
        for (Witness.Call call : witness.take(SPECIMEN)) {
            Report.fact("offered", Arrays.toString(call.file));
        }
    }

    /** The transformer keeps its result and wipes it later, and so does the loader with its input. */
    public static void wipedArrays() throws Exception {
        char[] letters = new char[60_000];
        Arrays.fill(letters, 'x');
        byte[] given = Bytes.specimen();
        byte[] result = Bytes.marked(given, new String(letters));
        AGENT.addTransformer(new Fixed(result));
        AGENT.addTransformer(new Marker("A"), true);
        Class<?> type = new Loader().define(SPECIMEN, given);
        Report.fact("input intact", Arrays.equals(given, Bytes.specimen()));
        Arrays.fill(given, (byte) 0);
        Arrays.fill(result, (byte) 0);
        Report.fact("trail length", Marker.trail(type).length());
        AGENT.retransformClasses(type);
        Report.fact("trail length", Marker.trail(type).length());
    }
}
