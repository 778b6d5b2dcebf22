package sharing;

import conform.Report;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs {@code java -Xshare:dump} with these options. A JVM that dumps runs no guest, so it needs this parent. */
public final class Dumper {
    private Dumper() {}

    public static void main(String[] options) throws Exception {
        List<String> line = new ArrayList<>(Arrays.asList(options));
        line.add(0, new File(System.getProperty("java.home"), "bin/java").getPath());
        line.add("-Xshare:dump");
        Report.fact("status", new ProcessBuilder(line).inheritIO().start().waitFor());
    }
}
