// requires: jdk >= 9
package modules.client;

import java.lang.reflect.Field;
import java.util.ServiceLoader;
import modules.server.Provider;

/** A member of the module "client", which reads only java.base. */
public final class Client {
    public static String link() {
        return Provider.greeting();
    }

    public static Object reflect() throws ReflectiveOperationException {
        Field secret = Class.forName("modules.server.Provider").getDeclaredField("secret");
        secret.setAccessible(true);
        return secret.get(null);
    }

    public static int countProviders() {
        int count = 0;
        for (Runnable provider : ServiceLoader.load(Client.class.getModule().getLayer(), Runnable.class)) {
            count += provider.getClass().getName().equals("modules.server.Provider") ? 1 : 0;
        }
        return count;
    }

    /** Links to a class of the class path. */
    public static String callAgent() {
        return new agents.Specimen().toString();
    }

    @Override
    public String toString() {
        return "trail:";
    }
}
