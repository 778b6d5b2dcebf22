package other;

public class Tiny {
    int count;

    static {
        new Object();
    }

    int pick(boolean first) {
        return first ? 1 : count;
    }
}
