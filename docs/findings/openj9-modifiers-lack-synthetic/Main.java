/*
 * @test
 * @summary GetFieldModifiers and GetMethodModifiers leave out ACC_SYNTHETIC
 * @run main/othervm/native -agentlib:Openj9ModifiersLackSynthetic Main
 */

import java.lang.reflect.Field;
import java.lang.reflect.Method;

public class Main {
    enum Color { RED }

    private static native int ofField(Class<?> owner, Field field);

    private static native int ofMethod(Method method);

    public static void main(String[] arguments) throws Exception {
        Field field = Color.class.getDeclaredField("$VALUES");
        Method method = Color.class.getDeclaredMethod("$values");
        if (ofField(Color.class, field) != field.getModifiers() || ofMethod(method) != method.getModifiers()) {
            throw new AssertionError(String.format("the field has %#x for %#x, and the method has %#x for %#x",
                    ofField(Color.class, field), field.getModifiers(), ofMethod(method), method.getModifiers()));
        }
    }
}
