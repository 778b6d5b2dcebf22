import conform.ClassFiles;
import java.io.File;

/**
 * Takes "Save", "Identity" or "Redefinition", and the names of classes of the JDK. It saves their
 * class files, and but for "Save" also what is offered for them.
 */
public final class PlatformRoundTrip {
    public static void main(String[] arguments) throws Exception {
        Class<?>[] classes = new Class<?>[arguments.length - 1];
        for (int i = 0; i < classes.length; i++) {
            String name = arguments[i + 1];
            classes[i] = Class.forName(name.replace('/', '.'), false, null);
            ClassVersions.save(ClassVersions.file(new File("original"), name), ClassFiles.read(Object.class, name));
        }
        if (arguments[0].equals("Redefinition")) {
            ClassVersions.install("Redefine", "second", classes);
        }
        if (!arguments[0].equals("Save")) {
            RoundTrip.retransform(classes);
        }
    }
}
