package conform;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/** How a guest tells the case what it sees. */
public final class Report {
    /** What the conditions do after each line of the guest, and at its end. */
    static volatile Runnable afterLine;
    static volatile Runnable atFinish;
    /** A condition's thread, whose output is dropped. As the guest's, it would wait for its own round. */
    static volatile Thread bystander;

    private static GuestLines lines;

    private Report() {}

    /** Prints {@code key = value}, which the case reads with {@code run.fact(key)}. */
    public static void fact(String key, Object value) {
        install();
        System.out.println(key + " = " + value);
    }

    /** Records that the guest is done. Only a guest that ends the JVM itself has to call this. */
    public static void finished() {
        install();
        if (atFinish != null) {
            atFinish.run();
        }
        record("Finished", "");
    }

    /** Tells how often a condition that counts has done its thing so far. */
    public static void did(String condition, long count) {
        record("Fact", "did " + condition + " = " + count);
    }

    /** Fails the case, whatever else the guest reports. */
    public static void error(String message) {
        record("Error", message);
    }

    /** Marks each line of {@code System.out} as the guest's, from now on. */
    public static synchronized void install() {
        if (lines == null) {
            lines = new GuestLines();
            try {
                System.setOut(new PrintStream(lines, true, "UTF-8"));
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
    }

    private static void record(String kind, String text) {
        try (OutputStream journal = new FileOutputStream("journal", true)) {
            if (lines != null) {
                lines.endLine();
            }
            journal.write((kind + " " + text.replace('\0', ' ') + "\0\n").getBytes("UTF-8"));
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    /** Writes whole lines, so that the JVM's logs cannot land inside one. */
    private static final class GuestLines extends OutputStream {
        private static final byte[] PREFIX = {'g', 'u', 'e', 's', 't', '|', ' '};
        private static final int LONGEST_LINE = 1 << 20;

        private final OutputStream stdout = new FileOutputStream(FileDescriptor.out);
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();

        @Override
        public synchronized void write(int octet) throws IOException {
            if (Thread.currentThread() == bystander) {
                return;
            }
            if (line.size() == 0) {
                line.write(PREFIX);
            }
            if (octet != '\n') {
                line.write(octet);
            }
            if (octet == '\n' || line.size() >= LONGEST_LINE) {
                endLine();
                if (afterLine != null) {
                    afterLine.run();
                }
            }
        }

        synchronized void endLine() throws IOException {
            if (line.size() > 0) {
                line.write('\n');
                line.writeTo(stdout);
                line.reset();
            }
        }
    }
}
