package classes;

import conform.Agent;

/** Classes that nothing loads until a case asks, and that stop in their initialisers. */
public final class Lifecycle {
    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName("classes.Lifecycle$" + name, false, Lifecycle.class.getClassLoader());
    }

    static final class Succeeds implements Cloneable {
        int field;

        static {
            Agent.checkpoint();
        }
    }

    static final class Throws {
        static final int NUMBER;

        static {
            Agent.checkpoint();
            NUMBER = Integer.parseInt("no number");
        }
    }
}
