/*
 * @test
 * @summary The JVM aborts after it has refused an option, if class sharing is on
 * @run main/othervm Main
 */

public class Main {
    public static void main(String[] arguments) throws Exception {
        // The crash comes before any Java code runs, so it takes a second JVM to see it.
        int code = new ProcessBuilder(System.getProperty("java.home") + "/bin/java",
                "-Xshareclasses:name=refusal,cacheDir=.", "-Xmx1k", "-version").redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor();
        if (code > 128) {
            throw new AssertionError("the JVM was ended by the signal " + (code - 128));
        }
    }
}
