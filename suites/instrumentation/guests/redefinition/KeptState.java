import conform.Report;

/** Changes classes that are initialised, are being initialised and are not yet. It takes a route. */
public final class KeptState {
    private static String route;

    static final class Target {
        static final Object FINAL = new Object();
        static String text = "alpha";
        static long number = 1;

        static {
            Report.fact("initialiser", "Target alpha");
        }

        String own = "alpha";
        double precise = 1;

        String word() {
            return "alpha";
        }
    }

    static final class Untouched {
        static {
            Report.fact("initialiser", "Untouched alpha");
        }

        static void touch() {}
    }

    static final class Midway {
        static String before = "alpha";

        static {
            changeMidway();
            Report.fact("initialiser", "Midway alpha");
        }

        static String word() {
            return "alpha";
        }
    }

    static void changeMidway() {
        try {
            ClassVersions.install(route, "omega", Midway.class);
        } catch (Exception thrown) {
            throw new AssertionError(thrown);
        }
    }

    public static void main(String[] arguments) throws Exception {
        route = arguments[0];
        Target old = new Target();
        Target.number = 1L << 40;
        old.precise = 2.5;
        Object constant = Target.FINAL;
        int[] hashes = {old.hashCode(), Target.class.hashCode()};
        synchronized (Target.class) {
            synchronized (old) {
                ClassVersions.install(route, "omega", Target.class, Untouched.class);
                Report.fact("locks are held", Thread.holdsLock(old) && Thread.holdsLock(Target.class));
            }
        }
        Report.fact("initialiser", "none so far");
        System.gc();
        Report.fact("statics", Target.text + " " + Target.number + " " + (Target.FINAL == constant));
        Report.fact("old instance", old.own + " " + old.precise + " " + old.word());
        Report.fact("new instance", new Target().own);
        Report.fact("hashes are kept", hashes[0] == old.hashCode() && hashes[1] == old.getClass().hashCode());
        Untouched.touch();
        Report.fact("midway", Midway.before + " " + Midway.word());
    }
}
