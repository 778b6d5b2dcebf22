import java.io.ByteArrayInputStream;
import java.io.FileOutputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Writes agent.jar, which holds only a manifest that names Main as the agent. */
public class AgentJar {
    public static void main(String[] arguments) throws Exception {
        String text = "Manifest-Version: 1.0\nPremain-Class: Main\n"
                + "Can-Redefine-Classes: true\nCan-Retransform-Classes: true\n";
        Manifest manifest = new Manifest(new ByteArrayInputStream(text.getBytes("UTF-8")));
        new JarOutputStream(new FileOutputStream("agent.jar"), manifest).close();
    }
}
