import java.lang.instrument.Instrumentation;

/** An agent that only keeps its {@link Instrumentation} for the guest. */
public final class Handle {
    private static volatile Instrumentation instrumentation;

    private Handle() {}

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static Instrumentation get() {
        return instrumentation;
    }
}
