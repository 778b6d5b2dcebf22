package conform;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Starts a guest, and records in the journal whether it ran to its end. */
public final class Main {
    /** Set by a guest's {@link Starter} as it is initialised. */
    public static Runnable starter;

    private static volatile String[] guestArguments;

    private Main() {}

    /** The case's {@code args}, for a guest whose {@code main} is not called. */
    public static String[] arguments() {
        return guestArguments.clone();
    }

    /** Takes {@code run} or {@code check}, the guest class or {@code -}, and the guest's arguments. */
    public static void main(String[] arguments) throws Throwable {
        boolean checks = arguments[0].equals("check");
        run(checks, arguments[1], Arrays.copyOfRange(arguments, 2, arguments.length));
        Report.finished();
        if (checks) {
            exit(true);
        }
    }

    static void exit(boolean hasAgent) {
        if (hasAgent) {
            Agent.shutDown();
        }
        System.exit(0);
    }

    static void run(boolean checks, String name, String[] arguments) throws Throwable {
        Report.install();
        Thread.setDefaultUncaughtExceptionHandler(new Uncaught());
        guestArguments = arguments;
        if (isUnderConditions()) {
            Under.run(checks, name);
        } else {
            perform(checks, load(name));
        }
    }

    static boolean isUnderConditions() {
        return System.getProperty("conform.under") != null;
    }

    static Class<?> load(String name) throws ClassNotFoundException {
        return name.equals("-") ? null : Class.forName(name);
    }

    static void perform(boolean checks, Class<?> guest) throws Throwable {
        if (checks) {
            haltUnless(Agent.check(guest));
        } else if (guest != null) {
            start(guest);
        }
    }

    /** A failed check may have left threads suspended, so there is no orderly end. */
    static void haltUnless(boolean held) {
        if (!held) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static void start(Class<?> guest) throws Throwable {
        Method main = guest.getMethod("main", String[].class);
        if (loadStarter(guest)) {
            starter.run();
            return;
        }
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) arguments());
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** A guest from a jar or from another loader has no {@link Starter}. */
    private static boolean loadStarter(Class<?> guest) {
        StringBuilder name = new StringBuilder(guest.getName());
        name.insert(name.lastIndexOf(".") + 1, "conform$");
        try {
            return Class.forName(name.toString()).getClassLoader() == guest.getClassLoader();
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private static final class Uncaught implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            Report.error("the guest's thread \"" + thread.getName() + "\" threw " + thrown);
            thrown.printStackTrace();
            // Other threads might wait for this one until the timeout.
            Runtime.getRuntime().halt(1);
        }
    }
}
