/*
 * @test
 * @summary JAVA_TOOL_OPTIONS does not take single quotes
 * @run main/othervm Main
 */

public class Main {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            System.exit("a b".equals(System.getProperty("value")) ? 0 : 1);
        }
        String java = System.getProperty("java.home") + "/bin/java";
        String path = System.getProperty("java.class.path");
        ProcessBuilder builder = new ProcessBuilder(java, "-cp", path, Main.class.getName(), "child");
        builder.environment().put("JAVA_TOOL_OPTIONS", "-Dvalue='a b'");
        int status = builder.start().waitFor();
        if (status != 0) {
            throw new AssertionError("the second JVM exited with " + status);
        }
    }
}
