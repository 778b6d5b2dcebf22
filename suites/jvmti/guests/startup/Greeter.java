package startup;

import conform.Report;

/** Shows that the program ran. */
public final class Greeter {
    private Greeter() {}

    public static void main(String[] arguments) {
        Report.fact("ran", true);
    }
}
