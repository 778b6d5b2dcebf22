package watches;

/** Reads and writes an instance field and a static field of each type, and some that look alike. */
public class Fields implements Runnable {
    static final Runnable TASK = new Fields();
    static final Heir HEIR = new Heir();
    static final Twin TWIN = new Twin();
    static boolean sharedBoolean;
    static byte sharedByte;
    static char sharedChar;
    static short sharedShort;
    static int sharedInt;
    static long sharedLong;
    static float sharedFloat;
    static double sharedDouble;
    static Object sharedObject;

    boolean ownBoolean;
    byte ownByte;
    char ownChar;
    short ownShort;
    int ownInt;
    long ownLong;
    float ownFloat;
    double ownDouble;
    Object ownObject;
    int unwatched;

    @Override
    public void run() {
        for (int round = 0; round < 3; round++) {
            read();
            inherited(HEIR);
            write();
            unwatched++;
            TWIN.ownInt++;
        }
    }

    void read() {
        // Reads through the first slot take a short cut in HotSpot, which is for the getters to show.
        Fields self = this;
        ignore(self.ownBoolean, self.ownByte, self.ownChar, self.ownShort, self.ownInt,
                self.ownLong, self.ownFloat, self.ownDouble, self.ownObject);
        ignore(sharedBoolean, sharedByte, sharedChar, sharedShort, sharedInt,
                sharedLong, sharedFloat, sharedDouble, sharedObject);
    }

    static void ignore(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {}

    int getInt() {
        return ownInt;
    }

    float getFloat() {
        return ownFloat;
    }

    Object getObject() {
        return ownObject;
    }

    long getLong() {
        return ownLong;
    }

    static void inherited(Heir heir) {
        heir.ownInt *= 2;
    }

    void write() {
        ownBoolean = true;
        ownByte = -100;
        ownChar = '\ufedc';
        ownShort = -30_000;
        ownInt = -0x7654_3210;
        ownLong = 0x7654_3210_fedc_ba98L;
        ownFloat = -1.5e30f;
        ownDouble = 1.25e-300;
        ownObject = this;
        sharedBoolean = true;
        sharedByte = -100;
        sharedChar = '\ufedc';
        sharedShort = -30_000;
        sharedInt = -0x7654_3210;
        sharedLong = 0x7654_3210_fedc_ba98L;
        sharedFloat = -1.5e30f;
        sharedDouble = 1.25e-300;
        sharedObject = this;
    }

    static final class Heir extends Fields {}

    static final class Twin {
        int ownInt;
    }
}
