package premain;

import conform.Report;
import java.lang.instrument.Instrumentation;

/** An agent that reports how it was started, and a program that reports that it ran. */
public final class Echo {
    private Echo() {}

    public static void premain(String options, Instrumentation given) {
        Report.fact("options", options == null ? "null" : "[" + options + "]");
        Report.fact("step", "agent");
        Report.fact("thread", Thread.currentThread().getName());
        Report.fact("system loader", Echo.class.getClassLoader() == ClassLoader.getSystemClassLoader());
        Report.fact("sees itself", given.isModifiableClass(Echo.class));
    }

    public static void agentmain(String options, Instrumentation given) {
        premain(options, given);
    }

    public static void main(String[] arguments) {
        Report.fact("step", "program");
    }
}
