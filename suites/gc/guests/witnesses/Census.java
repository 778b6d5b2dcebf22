package witnesses;

import conform.ClassFiles;
import conform.Subjects;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/** Holds members in a field and on a resting thread's stack, beside members that are garbage. */
public final class Census implements Runnable {
    static final Member[] IN_A_FIELD = new Member[100];

    static volatile boolean isResting;
    static volatile Object sink;

    static Thread populate(boolean isVirtual) {
        for (int index = 0; index < IN_A_FIELD.length; index++) {
            sink = newMember(0);
            IN_A_FIELD[index] = newMember(1);
        }
        Thread thread = isVirtual ? Subjects.virtual(new Census()) : new Thread(new Census());
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Member newMember(int place) {
        return new Member(place);
    }

    @Override
    public void run() {
        hold(true);
    }

    static void hold(boolean isMeant) {
        Member held = newMember(2);
        // It escapes, so that no compiler takes it apart.
        sink = held;
        sink = "<old>";
        Rest.rest(isMeant);
        sink = held;
        sink = null;
    }

    static byte[] fileOf(Class<?> type) throws IOException {
        return ClassFiles.read(type, type.getName());
    }

    static String histogram() throws JMException {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
    }

    static void dump(String file) throws JMException {
        ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=HotSpotDiagnostic"), "dumpHeap",
                new Object[] {file, true}, new String[] {String.class.getName(), "boolean"});
    }

    static final class Rest {
        static void rest(boolean isMeant) {
            isResting = isMeant;
            while (isResting) {
                LockSupport.park();
            }
        }
    }

    static class Inherited {
        byte octet = -2;
        long large = 0x0102030405060708L;
    }

    static final class Values extends Inherited {
        static Values only = new Values();

        boolean truth = true;
        char letter = '\u20ac';
        short small = -3;
        int number = Integer.MIN_VALUE + 1;
        float single = 1.5f;
        double precise = -0.0;
    }

    static final class Member {
        final int place;

        Member(int place) {
            this.place = place;
        }
    }
}
