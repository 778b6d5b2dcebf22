import conform.Report;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Redefines methods that are inlined into a caller that is idle, one that is active, and a loop. */
public final class InlinedCallees {
    private static final int CALLS = 3_000;
    private static final int ITERATIONS = 70_000;
    private static final String[] SEEN = new String[5];
    private static final MethodHandle HANDLE = handle();

    interface Contract {
        String implemented();

        default String inherited() {
            return "alpha";
        }
    }

    static class Callee implements Contract {
        static String fixed() {
            return "alpha";
        }

        static String handled() {
            return "alpha";
        }

        String overridable() {
            return "alpha";
        }

        @Override
        public String implemented() {
            return "alpha";
        }
    }

    private static MethodHandle handle() {
        try {
            return MethodHandles.lookup().findStatic(Callee.class, "handled", MethodType.methodType(String.class));
        } catch (ReflectiveOperationException thrown) {
            throw new AssertionError(thrown);
        }
    }

    static void look(Callee callee, Contract contract) throws Throwable {
        SEEN[0] = Callee.fixed();
        SEEN[1] = callee.overridable();
        SEEN[2] = contract.implemented();
        SEEN[3] = contract.inherited();
        SEEN[4] = (String) HANDLE.invokeExact();
    }

    /** It is not compiled, so its callers have no path that the warm-up leaves out. */
    static void change(String version) throws Exception {
        if (version != null) {
            Report.fact("installing", version);
            String route = version.equals("gamma") ? "Retransform" : "Redefine";
            ClassVersions.install(route, version, Callee.class, Contract.class);
        }
    }

    static void idle(Callee callee) throws Throwable {
        look(callee, callee);
    }

    static void active(Callee callee, String version) throws Throwable {
        change(version);
        look(callee, callee);
    }

    static void looping(Callee callee, String[] versions) throws Throwable {
        for (String version : versions) {
            change(version);
            look(callee, callee);
        }
    }

    public static void main(String[] arguments) throws Throwable {
        Callee callee = new Callee();
        for (String version : new String[] {"omega", "sigma"}) {
            for (int i = 0; i < CALLS; i++) {
                idle(callee);
            }
            change(version);
            idle(callee);
            Report.fact("after " + version, String.join(" ", SEEN));
        }
        for (int i = 0; i <= CALLS; i++) {
            active(callee, i == CALLS ? "gamma" : null);
        }
        Report.fact("after gamma", String.join(" ", SEEN));
        String[] versions = new String[ITERATIONS];
        versions[ITERATIONS - 1] = "delta";
        looping(callee, versions);
        Report.fact("after delta", String.join(" ", SEEN));
    }
}
