package general;

import conform.Agent;
import conform.Report;
import java.net.URL;
import java.net.URLClassLoader;

/** Does, round after round, one of each thing that a verbose flag reports. */
public final class Noisy {
    private Noisy() {}

    public static void main(String[] arguments) throws Exception {
        for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
            Agent.checkpoint();
            Report.fact("round", round);
            makeNoise();
        }
    }

    static void makeNoise() throws Exception {
        System.gc();
        URL[] path = {Noisy.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            loader.loadClass("general.Noisy$Fresh");
        }
        Agent.checkpoint();
    }

    static final class Fresh {}
}
