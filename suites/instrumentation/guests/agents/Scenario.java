package agents;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Calls the static method that the first argument names in full, with the other arguments. */
public final class Scenario {
    private Scenario() {}

    public static void main(String[] arguments) throws Throwable {
        int dot = arguments[0].lastIndexOf('.');
        String[] rest = Arrays.copyOfRange(arguments, 1, arguments.length);
        for (Method method : Class.forName(arguments[0].substring(0, dot)).getMethods()) {
            if (method.getName().equals(arguments[0].substring(dot + 1))) {
                try {
                    method.invoke(null, method.isVarArgs() ? new Object[] {rest} : (Object[]) rest);
                    return;
                } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                }
            }
        }
        throw new NoSuchMethodException(arguments[0]);
    }
}
