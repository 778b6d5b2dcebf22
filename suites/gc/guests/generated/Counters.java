package generated;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** This JVM's numeric counters, from the file that jstat reads. A JVM need not share any. */
public final class Counters {
    private final Map<String, Integer> places = new HashMap<>();

    private ByteBuffer file;

    public Counters() throws IOException {
        String process = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
        File path = new File("/tmp/hsperfdata_" + System.getProperty("user.name"), process);
        if (path.exists()) {
            try (RandomAccessFile open = new RandomAccessFile(path, "r")) {
                file = open.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, open.length()).order(ByteOrder.nativeOrder());
            }
            findPlaces();
        }
    }

    /** Gives null if there is no such counter. */
    public Long read(String name) {
        Integer place = places.get(name);
        return place == null ? null : Long.valueOf(file.getLong(place));
    }

    List<String> startingWith(String start) {
        List<String> names = new ArrayList<>();
        for (String name : places.keySet()) {
            if (name.startsWith(start)) {
                names.add(name);
            }
        }
        return names;
    }

    /** The file's header has the first entry's offset at 24, and the number of entries at 28. */
    private void findPlaces() {
        int entry = file.getInt(24);
        for (int left = file.getInt(28); left > 0; left--) {
            StringBuilder name = new StringBuilder();
            for (int at = entry + file.getInt(entry + 4); file.get(at) != 0; at++) {
                name.append((char) file.get(at));
            }
            if (file.get(entry + 12) == 'J') {
                places.put(name.toString(), entry + file.getInt(entry + 16));
            }
            entry += file.getInt(entry);
        }
    }
}
