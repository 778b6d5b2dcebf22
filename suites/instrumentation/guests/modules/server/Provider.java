package modules.server;

/** A member of the module "server", which exports nothing. */
public final class Provider implements Runnable {
    private static String secret = "secret";

    public static String greeting() {
        return "hello";
    }

    @Override
    public void run() {}
}
