/*
 * @test
 * @summary -XX:-IgnoreUnrecognizedXXColonOptions crashes the JVM if -Xshareclasses:none is given
 * @run main/othervm Main
 */

import java.nio.charset.StandardCharsets;

public class Main {
    public static void main(String[] arguments) throws Exception {
        // The crash comes before any Java code runs, so it takes a second JVM to see it.
        Process child = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-Xdump:none",
                "-Xshareclasses:none", "-XX:-IgnoreUnrecognizedXXColonOptions", "-version")
                .redirectErrorStream(true).start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        child.waitFor();
        if (output.contains("Unhandled exception")) {
            throw new AssertionError("the JVM crashed:\n" + output);
        }
    }
}
