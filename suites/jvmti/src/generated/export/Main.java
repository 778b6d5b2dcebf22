import generated.Workload;

/** Takes the kinds of work, the poses, and how many milliseconds the agent goes on calling. */
public final class Main {
    private Main() {}

    private static native void play(int milliseconds);

    public static void main(String[] arguments) throws InterruptedException {
        Workload.pose(arguments[1]);
        Workload.begin(arguments[0]);
        play(Integer.parseInt(arguments[2]));
        Workload.end();
        System.gc();
    }
}
