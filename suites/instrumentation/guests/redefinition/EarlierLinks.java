import conform.Report;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Makes and uses links to two classes, "Calls" or "Reflection", and uses them again after each change. */
public final class EarlierLinks {
    /** More than reflection takes to replace its way of calling. */
    private static final int USES = 20;
    private static final Map<String, Link> LINKS = new LinkedHashMap<>();

    interface Link {
        Object follow() throws Throwable;
    }

    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Word {
        String value();
    }

    interface Contract {
        String required();

        default String optional() {
            return "alpha";
        }

        static String shared() {
            return "alpha";
        }
    }

    @Word("alpha")
    static class Base implements Contract {
        @Word("alpha") private final String made;

        @Word("alpha")
        Base() {
            made = "alpha";
        }

        static String fixed() {
            return "alpha";
        }

        @Word("alpha")
        String overridable(@Word("alpha") int unused) {
            return "alpha";
        }

        @Override
        public String required() {
            return secret();
        }

        private String secret() {
            return "alpha";
        }

        static Link lambda() {
            return () -> "alpha";
        }

        Link capturingLambda(String empty) {
            return () -> secret().equals("alpha") ? "alpha" + empty : "mixed";
        }

        @Override
        public String toString() {
            return made;
        }
    }

    interface Extension extends Contract {}

    static class Child extends Base {}

    static final class Grandchild extends Child implements Extension {
        @Override
        String overridable(int unused) {
            return super.overridable(unused);
        }

        @Override
        public String optional() {
            return Extension.super.optional();
        }
    }

    private static void inheritance() {
        Base child = new Child();
        Base grandchild = new Grandchild();
        Contract contract = child;
        Extension lambda = () -> "unused";
        LINKS.put("inherited method", () -> child.overridable(0));
        LINKS.put("super call", () -> grandchild.overridable(0));
        LINKS.put("super constructor", () -> new Grandchild());
        LINKS.put("inherited static method", () -> Child.fixed());
        LINKS.put("interface call", () -> contract.required());
        LINKS.put("default method by interface", () -> contract.optional());
        LINKS.put("default method by class", () -> child.optional());
        LINKS.put("default method by super call", () -> grandchild.optional());
        LINKS.put("default method of a lambda", () -> lambda.optional());
        LINKS.put("static interface method", () -> Contract.shared());
    }

    private static void reflection() throws Exception {
        for (String name : new String[] {"fixed", "secret", "required"}) {
            Method method = Base.class.getDeclaredMethod(name);
            method.setAccessible(true);
            LINKS.put(name, () -> method.invoke(new Child()));
        }
        Method optional = Contract.class.getMethod("optional");
        LINKS.put("default method", () -> optional.invoke(new Child()));
        Constructor<Base> constructor = Base.class.getDeclaredConstructor();
        LINKS.put("constructor", () -> constructor.newInstance());
    }

    private static void annotations() {
        LINKS.put("annotation of a class", () -> Base.class.getAnnotation(Word.class).value());
        LINKS.put("inherited annotation", () -> Grandchild.class.getAnnotation(Word.class).value());
        LINKS.put("annotation of a field", () -> Base.class.getDeclaredField("made").getAnnotation(Word.class).value());
        LINKS.put("annotation of a constructor",
                () -> Base.class.getDeclaredConstructor().getAnnotation(Word.class).value());
        LINKS.put("annotation of a method", () -> overridable().getAnnotation(Word.class).value());
        LINKS.put("annotation of a parameter", () -> ((Word) overridable().getParameterAnnotations()[0][0]).value());
    }

    private static Method overridable() throws NoSuchMethodException {
        return Base.class.getDeclaredMethod("overridable", int.class);
    }

    private static void handles() throws Exception {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = MethodType.methodType(String.class);
        MethodHandle fixed = lookup.findStatic(Base.class, "fixed", text);
        MethodHandle create = lookup.findConstructor(Base.class, MethodType.methodType(void.class));
        LINKS.put("static handle", () -> (String) fixed.invokeExact());
        LINKS.put("constructor handle", () -> (Base) create.invokeExact());
        Method secret = Base.class.getDeclaredMethod("secret");
        secret.setAccessible(true);
        bind("private", lookup.unreflect(secret));
        bind("virtual", lookup.findVirtual(Base.class, "required", text));
        bind("interface", lookup.findVirtual(Contract.class, "required", text));
        bind("default", lookup.findVirtual(Contract.class, "optional", text));
    }

    private static void bind(String name, MethodHandle handle) {
        MethodHandle bound = handle.bindTo(new Child());
        LINKS.put(name + " handle", () -> (String) bound.invokeExact());
    }

    private static void lambdas() {
        Base base = new Base();
        Function<Contract, String> unbound = Contract::optional;
        LINKS.put("lambda body", Base.lambda());
        LINKS.put("capturing body", base.capturingLambda(""));
        LINKS.put("static reference", Base::fixed);
        LINKS.put("bound reference", base::required);
        LINKS.put("unbound reference", () -> unbound.apply(base));
        LINKS.put("constructor reference", Base::new);
    }

    private static void report(String version) throws Throwable {
        for (Map.Entry<String, Link> link : LINKS.entrySet()) {
            Object first = link.getValue().follow();
            for (int i = 0; i < USES; i++) {
                link.getValue().follow();
            }
            Report.fact(version, link.getKey() + ": " + first + " " + link.getValue().follow());
        }
    }

    public static void main(String[] arguments) throws Throwable {
        if (arguments[0].equals("Calls")) {
            inheritance();
            handles();
            lambdas();
        } else {
            reflection();
            annotations();
        }
        report("alpha");
        ClassVersions.install("Redefine", "omega", Base.class, Contract.class);
        report("omega");
        ClassVersions.install("Retransform", "gamma", Base.class, Contract.class);
        System.gc();
        report("gamma");
    }
}
