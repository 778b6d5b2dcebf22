import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

public class Main {
    public static class Finalizable {
        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            System.out.println("finalized");
        }

        public static void main(String[] arguments) {
            System.out.println("created " + new Finalizable());
        }
    }

    private static int java(String... options) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp", "app.jar");
        builder.command().addAll(List.of(options));
        builder.command().add(Finalizable.class.getName());
        return builder.inheritIO().start().waitFor();
    }

    public static void main(String[] arguments) throws Exception {
        String file = Finalizable.class.getName() + ".class";
        try (OutputStream out = Files.newOutputStream(Path.of("app.jar")); JarOutputStream jar = new JarOutputStream(out)) {
            jar.putNextEntry(new JarEntry(file));
            jar.write(Files.readAllBytes(Path.of(file)));
        }
        java("-XX:ArchiveClassesAtExit=app.jsa");
        System.exit(java("-XX:SharedArchiveFile=app.jsa", "--finalization=disabled"));
    }
}
