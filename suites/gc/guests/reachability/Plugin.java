package reachability;

/** A class that {@link Unloading} defines in many loaders. Each copy hands over one instance. */
public final class Plugin implements Runnable {
    static {
        Unloading.handOver(new Plugin());
    }

    @Override
    public void run() {
        Unloading.whilePluginRuns();
    }
}
