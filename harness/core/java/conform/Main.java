package conform;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Starts a guest, and records in the journal whether it ran to its end. */
public final class Main {
    private static volatile String[] guestArguments;

    private Main() {}

    /** The case's {@code args}, for a guest whose {@code main} is not called. */
    public static String[] arguments() {
        return guestArguments.clone();
    }

    /** Takes {@code run} or {@code check}, the guest class or {@code -}, and the guest's arguments. */
    public static void main(String[] arguments) throws Throwable {
        Report.install();
        Thread.setDefaultUncaughtExceptionHandler(new Uncaught());
        guestArguments = Arrays.copyOfRange(arguments, 2, arguments.length);
        Class<?> guest = arguments[1].equals("-") ? null : Class.forName(arguments[1]);
        if (arguments[0].equals("check")) {
            if (!Agent.check(guest)) {
                // A failed check may have left threads suspended.
                Runtime.getRuntime().halt(1);
            }
            Report.finished();
            System.exit(0);
        }
        if (guest != null) {
            Method main = guest.getMethod("main", String[].class);
            main.setAccessible(true);
            try {
                main.invoke(null, (Object) arguments());
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        }
        Report.finished();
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
