package premain;

import conform.Report;
import java.lang.instrument.Instrumentation;

/** Agent classes with each permitted form of entry point. They report the one that is called. */
public final class Signatures {
    public static class Two {
        public static void premain(String options, Instrumentation given) {
            called("Two.premain/2");
        }

        public static void agentmain(String options, Instrumentation given) {
            called("Two.agentmain/2");
        }
    }

    public static final class One {
        public static void premain(String options) {
            called("One.premain/1");
        }

        public static void agentmain(String options) {
            called("One.agentmain/1");
        }
    }

    public static final class Both {
        public static void premain(String options) {
            called("Both.premain/1");
        }

        public static void agentmain(String options) {
            called("Both.agentmain/1");
        }

        public static void premain(String options, Instrumentation given) {
            called("Both.premain/2");
        }

        public static void agentmain(String options, Instrumentation given) {
            called("Both.agentmain/2");
        }
    }

    /** It declares the short forms, and inherits the long ones. */
    public static final class Heir extends Two {
        public static void premain(String options) {
            called("Heir.premain/1");
        }

        public static void agentmain(String options) {
            called("Heir.agentmain/1");
        }
    }

    private static final class NotPublic {
        public static void premain(String options, Instrumentation given) {
            called("NotPublic.premain/2");
        }

        public static void agentmain(String options, Instrumentation given) {
            called("NotPublic.agentmain/2");
        }
    }

    public interface Interface {
        static void premain(String options, Instrumentation given) {
            called("Interface.premain/2");
        }

        static void agentmain(String options, Instrumentation given) {
            called("Interface.agentmain/2");
        }
    }

    /** Its methods with two parameters have other types. */
    public static final class Decoy {
        public static void premain(String options) {
            called("Decoy.premain/1");
        }

        public static void agentmain(String options) {
            called("Decoy.agentmain/1");
        }

        public static void premain(String options, Object given) {
            called("a decoy");
        }

        public static void agentmain(String options, Object given) {
            called("a decoy");
        }
    }

    private Signatures() {}

    static void called(String method) {
        Report.fact("called", method);
    }
}
