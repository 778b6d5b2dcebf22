import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;

public class Main {
    private static Instrumentation instrumentation;

    @Retention(RetentionPolicy.RUNTIME)
    @interface Unit {
        String value();
    }

    record Length(@Unit("metre") int value) {}

    record Second(@Unit("yards") int value) {}

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void main(String[] arguments) throws Exception {
        String file = new String(Main.class.getResourceAsStream("Main$Second.class").readAllBytes(), StandardCharsets.ISO_8859_1);
        byte[] changed = file.replace("Second", "Length").getBytes(StandardCharsets.ISO_8859_1);
        instrumentation.redefineClasses(new ClassDefinition(Length.class, changed));
        Unit ofAccessor = Length.class.getMethod("value").getAnnotation(Unit.class);
        Unit ofComponent = Length.class.getRecordComponents()[0].getAnnotation(Unit.class);
        System.out.println("the accessor has " + ofAccessor + ", the component " + ofComponent);
        System.exit(ofAccessor.equals(ofComponent) ? 0 : 1);
    }
}
