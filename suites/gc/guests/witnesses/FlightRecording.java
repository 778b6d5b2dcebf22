// requires: module.jdk.jfr | tool.jfr
package witnesses;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Records the steps with JFR, and reports the events of the collections. */
public final class FlightRecording {
    private static final String[] EVENTS = {
        "GarbageCollection", "GCHeapSummary", "GCPhasePause", "G1GarbageCollection",
        "YoungGarbageCollection", "OldGarbageCollection",
    };

    private FlightRecording() {}

    public static void main(String[] steps) throws IOException {
        Path file = Paths.get("gc.jfr");
        try (Recording recording = new Recording()) {
            for (String name : EVENTS) {
                recording.enable("jdk." + name).withoutThreshold();
            }
            recording.start();
            Workload.main(steps);
            recording.stop();
            recording.dump(file);
        }
        for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
            report(event);
        }
    }

    private static void report(RecordedEvent event) {
        String type = event.getEventType().getName();
        switch (type) {
            case "jdk.GarbageCollection":
                Workload.row(type, event.getInt("gcId"), event.getString("name"), event.getString("cause"),
                        event.getDuration().toNanos(), event.getDuration("sumOfPauses").toNanos(),
                        event.getDuration("longestPause").toNanos());
                break;
            case "jdk.GCHeapSummary":
                Workload.row(type, event.getInt("gcId"), event.getString("when"), event.getLong("heapUsed"),
                        event.getLong("heapSpace.committedSize"));
                break;
            case "jdk.GCPhasePause":
                Workload.row(type, event.getInt("gcId"), event.getDuration().toNanos());
                break;
            case "jdk.G1GarbageCollection":
                Workload.row(type, event.getInt("gcId"), event.getString("type"));
                break;
            case "jdk.YoungGarbageCollection":
            case "jdk.OldGarbageCollection":
                Workload.row("generation", event.getInt("gcId"), type);
                break;
            default:
                break;
        }
    }
}
