import agents.Keeper;
import conform.Report;
import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/** Runs each allocation site once, with counters from "Load" or "Retransform", after a warm-up. */
public final class AllocationSites {
    private static final int WARM_UP = 3_000;
    private static final List<String> SEEN = new ArrayList<>();

    private static boolean isCounting;

    static final class Point {
        final int x;

        Point(int x) {
            this.x = x;
        }
    }

    static final class Sites {
        static int run(int size, List<Object> kept) {
            kept.add(new Object());
            kept.add(new StringBuilder(size > 0 ? "text" : ""));
            kept.add(new Object[] {new boolean[size], new char[size], new float[size], new double[size]});
            kept.add(new Object[] {new byte[0], new short[size], new int[size], new long[size]});
            kept.add(new String[size]);
            kept.add(new int[size][]);
            kept.add(new int[size][size]);
            kept.add(new String[size][size][]);
            int[] local = {size};
            Point[] points = {new Point(size), new Point(new Point(1).x)};
            return local[0] + points[0].x + points[1].x + new long[size][2][1].length;
        }
    }

    /** What the spliced code calls with each new object. */
    static void count(Object created, String instruction) {
        if (!isCounting) {
            return;
        }
        boolean namesElements = instruction.equals("newarray") || instruction.equals("anewarray");
        Class<?> type = namesElements ? created.getClass().getComponentType() : created.getClass();
        SEEN.add(instruction + " " + type.getName());
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("Load")) {
            Keeper.agent(0).addTransformer(new AtLoad(ClassVersions.read("counting", "AllocationSites$Sites")));
        } else {
            Sites.run(3, new ArrayList<Object>());
            ClassVersions.install("Retransform", "counting", Sites.class);
        }
        for (int i = 0; i < WARM_UP; i++) {
            Sites.run(3, new ArrayList<Object>());
        }
        isCounting = true;
        Report.fact("result", Sites.run(3, new ArrayList<Object>()));
        for (String site : SEEN) {
            Report.fact("counted", site);
        }
        ClassVersions.Exchange exchange = new ClassVersions.Exchange(new byte[1][], Sites.class);
        exchange.retransform();
        ClassVersions.save(new File("offered.class"), exchange.offered[0]);
    }

    private static final class AtLoad implements ClassFileTransformer {
        private final byte[] counting;

        AtLoad(byte[] counting) {
            this.counting = counting;
        }

        @Override
        public byte[] transform(
                ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
            return "AllocationSites$Sites".equals(name) ? counting : null;
        }
    }
}
