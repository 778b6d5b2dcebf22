package conform;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** Reads class files, also on JDK 8, whose streams have no {@code readAllBytes}. */
public final class ClassFiles {
    private ClassFiles() {}

    /** The file of a class such as {@code a.B$C} or {@code a/B$C}, as the seeker finds it. It is not loaded. */
    public static byte[] read(Class<?> seeker, String name) throws IOException {
        // With +, a later javac would bring method handles into each guest's heap.
        String path = "/".concat(name.replace('.', '/')).concat(".class");
        try (InputStream file = seeker.getResourceAsStream(path)) {
            if (file == null) {
                throw new FileNotFoundException(path);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[1024];
            for (int count; (count = file.read(buffer)) >= 0; ) {
                bytes.write(buffer, 0, count);
            }
            return bytes.toByteArray();
        }
    }
}
