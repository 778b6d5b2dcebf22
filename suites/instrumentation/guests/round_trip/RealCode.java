import conform.Report;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Takes the file names of jars on the class path. It links their classes without running any, and
 * saves each class's file and what is offered for it.
 */
public final class RealCode extends ClassLoader {
    private static final int BATCH = 200;

    private final Map<String, byte[]> files = new TreeMap<>();

    private RealCode() {
        super(ClassLoader.getSystemClassLoader().getParent());
    }

    public static void main(String[] jars) throws Exception {
        RealCode loader = new RealCode();
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (Arrays.asList(jars).contains(new File(path).getName())) {
                try {
                    loader.read(path);
                } catch (IOException | IllegalArgumentException unreadable) {
                    Report.fact("unreadable", path + ": " + unreadable.getMessage());
                }
            }
        }
        List<Class<?>> classes = loader.link();
        for (int start = 0; start < classes.size(); start += BATCH) {
            retransform(classes.subList(start, Math.min(start + BATCH, classes.size())));
        }
    }

    private void read(String path) throws IOException {
        try (ZipFile jar = new ZipFile(path)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                // The name of no class has a hyphen, unlike META-INF and module-info.
                if (name.endsWith(".class") && !name.contains("-")) {
                    byte[] bytes = new byte[(int) entry.getSize()];
                    new DataInputStream(jar.getInputStream(entry)).readFully(bytes);
                    files.putIfAbsent(name.substring(0, name.lastIndexOf('.')).replace('/', '.'), bytes);
                }
            }
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = files.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** Leaves out those that need what no jar has, or that this JVM cannot load. */
    private List<Class<?>> link() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : files.keySet()) {
            try {
                Class<?> type = Class.forName(name, false, this);
                type.getDeclaredConstructors();
                if (type.getClassLoader() == this) {
                    classes.add(type);
                }
            } catch (ClassNotFoundException | LinkageError | SecurityException unfit) {
                Report.fact("left out", name + ": " + unfit.getClass().getName());
            }
        }
        return classes;
    }

    /** After a refusal, halves the batch until the class is found. */
    private static void retransform(List<Class<?>> classes) throws Exception {
        try {
            RoundTrip.retransform(classes.toArray(new Class<?>[0]));
        } catch (LinkageError | InternalError | UnsupportedOperationException refusal) {
            if (classes.size() == 1) {
                Report.fact("refused", refusal.getClass().getName() + " " + classes.get(0).getName());
            } else {
                retransform(classes.subList(0, classes.size() / 2));
                retransform(classes.subList(classes.size() / 2, classes.size()));
            }
            return;
        }
        for (Class<?> type : classes) {
            byte[] bytes = ((RealCode) type.getClassLoader()).files.get(type.getName());
            ClassVersions.save(ClassVersions.file(new File("original"), type.getName()), bytes);
            Report.fact("retransformed", type.getName().replace('.', '/'));
        }
    }
}
