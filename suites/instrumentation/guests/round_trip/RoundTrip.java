import conform.Report;
import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Retransforms copies of the corpus. It takes "Identity" or "Redefinition", the classes and the
 * attributes to reflect on, with commas, and for each copy its package and whether to define it again.
 */
public final class RoundTrip {
    private static final int ROUNDS = Objects.requireNonNull(Integer.getInteger("rounds"), "-Drounds is missing");

    private static String[] classNames;
    private static String[] attributes;

    public static void main(String[] arguments) throws Exception {
        classNames = arguments[1].split(",");
        attributes = arguments[2].split(",");
        Class<?>[] pristine = load("pristine", RoundTrip.class.getClassLoader());
        initialise(pristine);
        describe("loaded", "pristine", pristine);
        for (int i = 3; i < arguments.length; i++) {
            String copy = arguments[i].split(",")[0];
            Class<?>[] classes = load(copy, RoundTrip.class.getClassLoader());
            Report.fact(copy + " is in the boot loader", classes[0].getClassLoader() == null);
            if (copy.endsWith("warm")) {
                run(classes);
            }
            try {
                if (arguments[0].equals("Redefinition")) {
                    ClassVersions.install("Redefine", "second", classes);
                    describe("redefined", copy, classes);
                }
                retransform(classes);
            } catch (Exception | LinkageError | InternalError refusal) {
                Report.fact(copy + " installing threw", refusal);
                continue;
            }
            describe("retransformed", copy, classes);
            if (arguments[i].endsWith(",true")) {
                define(copy);
            }
        }
    }

    /**
     * Saves what is offered in each round. The answer is a copy in the last and null before, since a JVM
     * that has had an answer offers the same bytes from then on.
     */
    static void retransform(Class<?>[] classes) throws Exception {
        for (int round = 1; round <= ROUNDS; round++) {
            byte[][] answers = round == ROUNDS ? null : new byte[classes.length][];
            ClassVersions.Exchange exchange = new ClassVersions.Exchange(answers, classes);
            exchange.retransform();
            for (int i = 0; i < classes.length; i++) {
                File file = ClassVersions.file(new File("offered-" + round), classes[i].getName());
                ClassVersions.save(file, exchange.offered[i]);
            }
        }
    }

    /** Has a new loader define, verify and initialise what was offered. */
    private static void define(String copy) throws Exception {
        ClassLoader loader = new ClassVersions.Loader(new File("offered-" + ROUNDS));
        try {
            Class<?>[] classes = load(copy, loader);
            initialise(classes);
            if (Arrays.asList(attributes).contains("Code")) {
                describe("defined again", copy, classes);
            }
        } catch (LinkageError refusal) {
            Report.fact(copy + " defining threw", refusal);
        }
    }

    private static Class<?>[] load(String copy, ClassLoader loader) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classNames) {
            classes.add(Class.forName(copy + "." + name, false, loader));
        }
        return classes.toArray(new Class<?>[0]);
    }

    private static void initialise(Class<?>[] classes) throws ClassNotFoundException {
        for (Class<?> type : classes) {
            Class.forName(type.getName(), true, type.getClassLoader());
        }
    }

    private static void run(Class<?>[] classes) throws Exception {
        initialise(classes);
        for (Class<?> type : classes) {
            for (Method method : type.getDeclaredMethods()) {
                Reflected.calls(method, false);
            }
        }
    }

    private static void describe(String stage, String copy, Class<?>[] classes) throws Exception {
        StringBuilder lines = new StringBuilder();
        for (Class<?> type : classes) {
            for (String attribute : attributes) {
                Reflected.describe(type, attribute, lines);
            }
        }
        ClassVersions.save(new File(copy + "." + stage), lines.toString().getBytes("UTF-8"));
    }
}
