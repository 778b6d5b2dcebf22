package native_prefix;

import static agents.Keeper.agent;

import agents.Attempt;
import agents.Bytes;
import agents.Loader;
import agents.Marker;
import agents.Transformer;
import java.lang.instrument.Instrumentation;

/** Sets prefixes, and calls the methods of new copies of {@link Wrapped}, which are not yet bound. */
public final class Prefixes {
    private static final String WRAPPED = "native_prefix.Wrapped";
    private static final Instrumentation AGENT = agent(0);

    private Prefixes() {}

    private static Transformer add(Instrumentation agent, boolean capable, String prefix) {
        Transformer transformer = new Marker("");
        agent.addTransformer(transformer, capable);
        agent.setNativeMethodPrefix(transformer, prefix);
        return transformer;
    }

    private static void call(String step, String... methods) throws Exception {
        call(step, new Loader().copy(WRAPPED), methods);
    }

    private static void call(String step, Class<?> type, String... methods) {
        for (String method : methods) {
            Attempt.value(step + ": " + method, () -> type.getMethod(method).invoke(null));
        }
    }

    public static void single() throws Exception {
        call("before", "bare", "once", "exact");
        Transformer transformer = add(AGENT, false, "$a_");
        Class<?> type = new Loader().copy(WRAPPED);
        call("set", type, "bare", "once", "exact", "$a_orphan");
        AGENT.retransformClasses(type);
        call("retransformed", type, "once");
        AGENT.setNativeMethodPrefix(transformer, "$other_");
        call("replaced", "once");
        Transformer renamer = new Transformer("native_prefix/Wrapped") {
            @Override
            protected byte[] change(byte[] file) {
                return Bytes.replace(file, "$a_once", "$other_once");
            }
        };
        AGENT.addTransformer(renamer);
        call("renamed", "once");
        AGENT.removeTransformer(renamer);
        AGENT.setNativeMethodPrefix(transformer, "$a_");
        AGENT.setNativeMethodPrefix(transformer, "");
        call("emptied", "bare", "once");
        AGENT.addTransformer(new Marker(""));
        AGENT.setNativeMethodPrefix(transformer, "$a_");
        call("set again", "once");
        AGENT.setNativeMethodPrefix(transformer, null);
        call("null", "once");
    }

    /** Each word is an agent's number and a prefix's letter, a capital one for a capable transformer. */
    public static void several(String... words) throws Exception {
        for (String word : words) {
            char letter = word.charAt(1);
            add(agent(word.charAt(0) - '0'), Character.isUpperCase(letter), "$" + Character.toLowerCase(letter) + "_");
        }
        call("set", "once", "thrice", "skipping", "registered", "register", "registered");
    }

    public static void unregistered() throws Exception {
        Attempt.effect("never added", () -> AGENT.setNativeMethodPrefix(new Marker(""), "$a_"));
        Transformer foreign = add(agent(1), false, "$b_");
        Attempt.effect("of another agent", () -> AGENT.setNativeMethodPrefix(foreign, "$a_"));
        call("refused", "once");
        Transformer removed = add(AGENT, true, "$a_");
        AGENT.removeTransformer(removed);
        call("removed", "once");
        Attempt.effect("removed", () -> AGENT.setNativeMethodPrefix(removed, "$a_"));
    }
}
