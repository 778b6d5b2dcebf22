package conform;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;

/** A class to load, use and unload. Its copies have a name that an agent takes for a program's. */
public final class Disposable implements Runnable {
    private static final String COPY = "example.Disposable";

    private int runs;

    /** The name and the class file of a copy. */
    static Map<String, byte[]> copy() throws IOException {
        String name = Disposable.class.getName();
        String file = new String(ClassPath.read(name), StandardCharsets.ISO_8859_1);
        // Both names have the same length, so the file stays valid.
        file = file.replace(name.replace('.', '/'), COPY.replace('.', '/'));
        return Collections.singletonMap(COPY, file.getBytes(StandardCharsets.ISO_8859_1));
    }

    @Override
    public synchronized void run() {
        try {
            throw new IllegalStateException(Integer.toString(++runs));
        } catch (IllegalStateException caught) {
            runs += caught.getMessage().length();
        }
    }
}
