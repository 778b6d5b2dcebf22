package agents;

import conform.Report;

/** Adds its letter to the trail of a class, and notes that it was called. */
public class Marker extends Transformer {
    private static final StringBuffer CALLS = new StringBuffer();

    private final String letter;

    public Marker(String letter) {
        this.letter = letter;
    }

    public Marker(String letter, String prefix) {
        super(prefix);
        this.letter = letter;
    }

    @Override
    protected byte[] change(byte[] file) {
        noteCall(letter);
        return Bytes.marked(file, letter);
    }

    public static void noteCall(String letter) {
        CALLS.append(letter);
    }

    public static String takeCalls() {
        String calls = CALLS.toString();
        CALLS.setLength(0);
        return calls;
    }

    /** The trail of the code that runs. */
    public static String trail(Class<?> type) throws ReflectiveOperationException {
        return type.getConstructor().newInstance().toString().substring(Bytes.TRAIL.length());
    }

    /** Reports the trail of a class, and the calls since the last report. */
    public static void report(String key, Class<?> type) throws ReflectiveOperationException {
        Report.fact(key, "trail [" + trail(type) + "], calls [" + takeCalls() + "]");
    }
}
