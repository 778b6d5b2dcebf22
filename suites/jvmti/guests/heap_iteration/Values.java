package heap_iteration;

/** Primitive values that use all their bits, in fields, arrays and strings. */
public final class Values {
    static Fields fields = new Fields();
    static boolean[] booleans = {true, false, true};
    static byte[] bytes = {Byte.MIN_VALUE, 1, -2};
    static char[] chars = {'\ufffe', 'a'};
    static short[] shorts = {Short.MIN_VALUE, 0x1234};
    static int[] ints = {Integer.MIN_VALUE, 0x12345678};
    static long[] longs = {Long.MIN_VALUE, 0x123456789abcdef0L};
    static float[] floats = {-1.5f, Float.MAX_VALUE};
    static double[] doubles = {-0.1, Double.MAX_VALUE};
    static long[] none = {};
    static int[][] nested = {{1}};
    static String empty = new String();
    static String latin = new String(new char[] {'a', '\0', '\u00e9', '\u00ff'});
    static String wide = new String(new char[] {'a', '\u20ac', '\ud83d', '\ude00'});
    static StringBuilder builder = new StringBuilder("no string");

    private Values() {}

    static final class Fields {
        boolean z = true;
        byte b = -2;
        char c = '\ufffe';
        short s = -0x1234;
        int i = -0x12345678;
        long j = -0x123456789abcdef0L;
        float f = -1.5f;
        double d = -0.1;
        static boolean staticZ = false;
        static byte staticB = 0x7e;
        static char staticC = '\u8001';
        static short staticS = 0x1234;
        static int staticI = 0x12345678;
        static long staticJ = 0x123456789abcdef0L;
        static float staticF = 2.5f;
        static double staticD = 0.3;
    }
}
