/*
 * @test
 * @summary GetPhase reports the OnLoad phase in Agent_OnUnload after a failed start
 * @run main/othervm/native Main
 */

import java.nio.charset.StandardCharsets;

public class Main {
    public static void main(String[] arguments) throws Exception {
        String agent = "-agentlib:Openj9FailedStartIsNotDead";
        String java = System.getProperty("java.home") + "/bin/java";
        Process child = new ProcessBuilder(java, agent, agent + "=fail", "-version").redirectErrorStream(true).start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        child.waitFor();
        if (output.contains("not the dead phase")) {
            throw new AssertionError(output);
        }
    }
}
