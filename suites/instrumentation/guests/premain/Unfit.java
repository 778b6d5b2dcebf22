package premain;

import conform.Report;
import java.lang.instrument.Instrumentation;

/** Agent classes that cannot be started. */
public final class Unfit {
    public static final class OnlyPremain {
        public static void premain(String options, Instrumentation given) {
            wronglyCalled("the other entry point");
        }
    }

    public static final class OnlyAgentmain {
        public static void agentmain(String options, Instrumentation given) {
            wronglyCalled("the other entry point");
        }
    }

    public static final class Private {
        private static void premain(String options) {
            wronglyCalled("a private method");
        }

        private static void agentmain(String options) {
            wronglyCalled("a private method");
        }
    }

    public static final class PackagePrivate {
        static void premain(String options, Instrumentation given) {
            wronglyCalled("a package-private method");
        }

        static void agentmain(String options, Instrumentation given) {
            wronglyCalled("a package-private method");
        }
    }

    public static final class Protected {
        protected static void premain(String options, Instrumentation given) {
            wronglyCalled("a protected method");
        }

        protected static void agentmain(String options, Instrumentation given) {
            wronglyCalled("a protected method");
        }
    }

    public static final class NotStatic {
        public void premain(String options, Instrumentation given) {
            wronglyCalled("an instance method");
        }

        public void agentmain(String options, Instrumentation given) {
            wronglyCalled("an instance method");
        }
    }

    public static class Ancestor {
        public static void premain(String options, Instrumentation given) {
            Report.fact("reached", "an inherited method");
        }

        public static void agentmain(String options, Instrumentation given) {
            Report.fact("reached", "an inherited method");
        }
    }

    public static final class Inherited extends Ancestor {}

    public static final class Throwing {
        public static void premain(String options) {
            Report.fact("reached", "the method");
            throw new IllegalStateException();
        }

        public static void agentmain(String options) {
            Report.fact("reached", "the method");
            throw new AssertionError();
        }
    }

    public static final class FailingInitializer {
        static {
            Report.fact("reached", "the initializer");
            Integer.parseInt("no number");
        }

        public static void premain(String options) {
            wronglyCalled("a method of an uninitialised class");
        }

        public static void agentmain(String options) {
            wronglyCalled("a method of an uninitialised class");
        }
    }

    private Unfit() {}

    static void wronglyCalled(String method) {
        Report.error(method + " was called to start the agent");
    }
}
