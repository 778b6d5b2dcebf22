package manifest;

import java.util.Arrays;

/** A main class that flags name, by {@code -jar} or outright. The usual end of the line is its arguments. */
public final class Executable {
    private Executable() {}

    public static void main(String[] arguments) throws Throwable {
        int start = Arrays.asList(arguments).indexOf("conform.Main") + 1;
        conform.Main.main(Arrays.copyOfRange(arguments, start, arguments.length));
    }
}
