package agents;

import conform.Report;
import java.lang.reflect.InvocationTargetException;
import java.util.ServiceConfigurationError;
import java.util.concurrent.Callable;

/** Reports what an action gives, or the simple name of what it throws. */
public final class Attempt {
    public interface Action {
        void run() throws Exception;
    }

    private Attempt() {}

    public static void value(String key, Callable<?> action) {
        Report.fact(key, outcome(action));
    }

    /** Reports "done" if nothing is thrown. */
    public static void effect(String key, Action action) {
        value(key, () -> {
            action.run();
            return "done";
        });
    }

    public static String outcome(Callable<?> action) {
        try {
            return String.valueOf(action.call());
        } catch (InvocationTargetException wrapper) {
            return wrapper.getCause().getClass().getSimpleName();
        } catch (Exception | LinkageError | InternalError | ServiceConfigurationError thrown) {
            return thrown.getClass().getSimpleName();
        }
    }
}
