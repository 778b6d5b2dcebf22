package transformers;

import static agents.Keeper.agent;

import agents.Bytes;
import agents.Loader;
import agents.Marker;
import agents.Transformer;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;

/** Holds the arguments of {@code transform} against the class that they are about. */
public final class Arguments {
    private static final String SPECIMEN = "agents.Specimen";
    private static final String BOOT_CLASS = "java.util.zip.Adler32";
    private static final Instrumentation AGENT = agent(0);
    private static final Witness WITNESS = new Witness();

    public static class Base {}

    public static final class Derived extends Base {}

    /** Its verification loads {@link Derived} and {@link Base}. */
    public static final class Upcaster {
        static Base upcast(Derived derived) {
            return derived;
        }
    }

    private Arguments() {}

    /** {@code file} is null where the bytes are not known exactly. */
    private static void describe(String key, Class<?> type, byte[] file) {
        List<Witness.Call> calls = WITNESS.take(type.getName());
        Report.fact(key + ": calls", calls.size());
        for (Witness.Call call : calls) {
            Report.fact(key + ": right loader", call.loader == type.getClassLoader());
            Report.fact(key + ": redefined",
                    call.redefined == type ? "itself" : String.valueOf(call.redefined));
            // The JDK defines these without a domain, and makes one up when asked.
            boolean noDomain = call.domain == null && (type.getClassLoader() == null || Proxy.isProxyClass(type));
            Report.fact(key + ": right domain", noDomain || call.domain == type.getProtectionDomain());
            Report.fact(key + ": right bytes", file == null || Arrays.equals(call.file, file));
        }
    }

    private static Class<?> defineInOwnDomain(ByteBuffer file) {
        return new Loader().define(SPECIMEN, file, new ProtectionDomain(null, null));
    }

    public static void atLoad() throws Exception {
        byte[] file = Bytes.specimen();
        AGENT.addTransformer(WITNESS);
        describe("default domain", Loader.specimen(), file);
        ByteBuffer[] buffers = {ByteBuffer.allocate(file.length + 9), ByteBuffer.allocateDirect(file.length + 9)};
        for (ByteBuffer buffer : buffers) {
            buffer.position(5);
            buffer.put(file).limit(5 + file.length).position(5);
            describe(buffer.isDirect() ? "direct buffer" : "part of an array", defineInOwnDomain(buffer), file);
        }
        Class<?> delegated = Class.forName(SPECIMEN, true, new Loader());
        Class.forName(SPECIMEN, true, new Loader());
        describe("delegated twice", delegated, file);
        describe("boot class", Class.forName(BOOT_CLASS), Bytes.of(BOOT_CLASS));
        describe("proxy", Proxy.newProxyInstance(new Loader(), new Class<?>[] {Runnable.class},
                (proxy, method, arguments) -> null).getClass(), null);
        for (String name : new String[] {"Plain", "gr\u00fcn.\u20ac", "beyond.\ud835\udc00"}) {
            byte[] renamed = Bytes.specimen(name);
            Class<?> type = new Loader().define(name, renamed);
            describe(name.equals("Plain") ? "unnamed package" : name.startsWith("gr") ? "accents" : "surrogates",
                    type, renamed);
        }
        Report.fact("calls for an array", WITNESS.take(Array.newInstance(delegated, 0).getClass().getName()).size());
    }

    public static void atChange() throws Exception {
        byte[] file = Bytes.marked(Bytes.specimen(), "+");
        Class<?> own = defineInOwnDomain(ByteBuffer.wrap(Bytes.specimen()));
        Class<?> application = Class.forName(Base.class.getName());
        Class<?> boot = Class.forName(BOOT_CLASS);
        Class<?>[] types = {own, application, boot};
        String[] keys = {"own loader", "system loader", "boot loader"};
        byte[][] files = {file, Bytes.of(application.getName()), Bytes.of(BOOT_CLASS)};
        AGENT.addTransformer(WITNESS, true);
        AGENT.retransformClasses(types);
        ClassDefinition[] definitions = new ClassDefinition[types.length];
        for (int index = 0; index < types.length; index++) {
            describe("retransformed, " + keys[index], types[index], null);
            definitions[index] = new ClassDefinition(types[index], files[index]);
        }
        AGENT.redefineClasses(definitions);
        for (int index = 0; index < types.length; index++) {
            describe("redefined, " + keys[index], types[index], files[index]);
        }
    }

    public static void withoutAName() throws Exception {
        byte[] file = Bytes.specimen();
        Loader loader = new Loader();
        AGENT.addTransformer(WITNESS, true);
        Class<?> type = loader.define(null, file);
        for (Witness.Call call : WITNESS.all()) {
            if (call.loader == loader) {
                Report.fact("name", call.name);
                Report.fact("right bytes", Arrays.equals(call.file, file));
            }
        }
        WITNESS.take(SPECIMEN);
        AGENT.retransformClasses(type);
        describe("retransformed", type, null);
    }

    public static void loadedByTheVerifier() throws Exception {
        Class<?> unlinked = Class.forName("transformers.Arguments$Upcaster", false, Arguments.class.getClassLoader());
        AGENT.addTransformer(WITNESS, true);
        AGENT.retransformClasses(unlinked);
        describe("retransformed", unlinked, null);
        describe("loaded", Class.forName("transformers.Arguments$Derived"), Bytes.of("transformers.Arguments$Derived"));
    }

    /** The first agent's transformer loads a class, which the second agent sees. */
    public static void loadedByATransformer() throws Exception {
        byte[] file = Bytes.specimen("nested.Inner");
        Class<?>[] inner = new Class<?>[1];
        AGENT.addTransformer(new Transformer() {
            @Override
            protected byte[] change(byte[] outerFile) {
                inner[0] = new Loader().define("nested.Inner", file);
                return Bytes.marked(outerFile, "A");
            }
        }, true);
        agent(1).addTransformer(WITNESS, true);
        agent(1).addTransformer(new Marker("B", "nested/"), true);
        Class<?> outer = Loader.specimen();
        describeNested("load", outer, inner[0], file);
        AGENT.retransformClasses(outer);
        describeNested("retransformation", outer, inner[0], file);
        agent(1).retransformClasses(inner[0]);
        Report.fact("inner trail after its retransformation", Marker.trail(inner[0]));
    }

    private static void describeNested(String occasion, Class<?> outer, Class<?> inner, byte[] file) throws Exception {
        describe("outer at " + occasion, outer, null);
        describe("inner at " + occasion, inner, file);
        Report.fact("trails", Marker.trail(outer) + " " + Marker.trail(inner));
    }
}
