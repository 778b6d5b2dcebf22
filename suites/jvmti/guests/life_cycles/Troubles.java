package life_cycles;

import java.lang.reflect.InvocationTargetException;

/** Calls what fails to link or to initialise. */
public final class Troubles {
    /** An instance of a class whose initialiser has thrown. */
    static Broken survivor;

    private Troubles() {}

    /** The method's result, or the simple name of the linkage error that it ends in. */
    static String attempt(Class<?> type, String method) throws ReflectiveOperationException {
        try {
            return String.valueOf(type.getDeclaredMethod(method).invoke(null));
        } catch (InvocationTargetException thrown) {
            return thrown.getCause().getClass().getSimpleName();
        } catch (LinkageError thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    /** It is not initialised. */
    static Class<?> broken() {
        return Broken.class;
    }

    static String askSurvivor() {
        return survivor.own();
    }

    static final class Broken {
        static {
            survivor = new Broken();
            if (survivor != null) {
                throw new IllegalStateException();
            }
        }

        static String word() {
            return "<old>";
        }

        String own() {
            return "<old>";
        }
    }
}
