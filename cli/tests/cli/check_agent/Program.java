/** Prints what varies beside what does not, and loads a class that it links only on request. */
public final class Program {
    private Program() {}

    public static void main(String[] arguments) throws ClassNotFoundException {
        Class.forName("Program$Unused", false, Program.class.getClassLoader());
        switch (arguments.length == 0 ? "noisy" : arguments[0]) {
            case "noisy":
                for (long tick = System.nanoTime() / 1000 % 9; tick >= 0; tick--) {
                    System.out.println("tick ".concat(Long.toString(tick)));
                }
                System.out.println(new StringBuilder().append(System.nanoTime()).append("|").append(Integer.getInteger("sum", 7)));
                System.out.println(new Object());
                System.out.println(new Thread());
                break;
            case "steady":
                System.out.println("done");
                break;
            case "complains":
                Meddler.complain();
                System.out.println("done");
                break;
            case "guards":
                try {
                    Unused.answer();
                } catch (LinkageError optional) {
                    // The program does without it.
                }
                System.out.println("done");
                break;
            case "silent":
                break;
            case "links":
                System.out.println(Unused.answer());
                break;
            default:
                throw new IllegalArgumentException(String.join(" ", arguments));
        }
    }

    static final class NeverLoaded {}

    static final class Unused {
        static final String TEXT = "unread";

        private Unused() {}

        static int answer() {
            return 42;
        }
    }
}
