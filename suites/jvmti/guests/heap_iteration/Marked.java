package heap_iteration;

/** Pairs of objects that a callback can tell by their content, whether or not they are tagged. */
public final class Marked {
    static Base instance0 = marked(~0x5eed5eed5eed0000L);
    static Base instance1 = marked(~0x5eed5eed5eed0001L);
    static short[] array0 = new short[7000];
    static short[] array1 = new short[7001];
    static String string0 = new String(new char[] {'\u5eed', '\0'});
    static String string1 = new String(new char[] {'\u5eed', '\1'});
    static Sub sub = new Sub();

    private Marked() {}

    /** A transformer leaves the constants of this class on the heap, so they are not the marks. */
    private static Base marked(long inverse) {
        return new Base(~inverse);
    }

    interface Face {}

    static class Base implements Face {
        final long mark;

        Base(long mark) {
            this.mark = mark;
        }
    }

    static final class Sub extends Base {
        Sub() {
            super(0);
        }
    }
}
