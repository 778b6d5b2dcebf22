/*
 * @test
 * @summary A large -Xconcurrentslack crashes the JVM at startup
 * @run main/othervm Main
 */

import java.nio.charset.StandardCharsets;

public class Main {
    public static void main(String[] arguments) throws Exception {
        // A correct JVM may refuse this value, so the exit code does not tell.
        Process child = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-Xdump:none",
                "-Xgcpolicy:optavgpause", "-Xmx96m", "-Xconcurrentslack95m", "-version")
                .redirectErrorStream(true).start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        child.waitFor();
        if (output.contains("Unhandled exception")) {
            throw new AssertionError("the JVM crashed:\n" + output);
        }
    }
}
