package redefinition;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells what reflection finds in the attributes of a class. */
public final class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Note {
        String value() default "none";
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface TypeNote {
        String value();
    }

    /** A line for the class and for each member, none of which names the class. */
    static String[] members(Class<?> type) {
        List<String> lines = new ArrayList<>();
        lines.add(line(type.getDeclaredAnnotations(), types(type.getAnnotatedInterfaces())));
        for (Field field : type.getDeclaredFields()) {
            lines.add(line(field.getName(), field.getDeclaredAnnotations(), types(field.getAnnotatedType())));
        }
        for (Method method : type.getDeclaredMethods()) {
            lines.add(line(
                    method.getName(),
                    method.getDeclaredAnnotations(),
                    method.getParameterAnnotations(),
                    method.getDefaultValue(),
                    types(method.getAnnotatedReturnType()),
                    types(method.getAnnotatedParameterTypes()),
                    types(method.getAnnotatedExceptionTypes())));
        }
        return lines.toArray(new String[0]);
    }

    static String parameter(Class<?> type) throws NoSuchMethodException {
        Parameter parameter = type.getMethod("compute", int.class).getParameters()[0];
        return parameter.toString();
    }

    private static String types(AnnotatedType... types) {
        StringBuilder text = new StringBuilder();
        for (AnnotatedType type : types) {
            text.append(line(type.getType(), type.getAnnotations()));
            if (type instanceof AnnotatedParameterizedType) {
                text.append(types(((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments()));
            }
        }
        return text.toString();
    }

    private static String line(Object... parts) {
        return Arrays.deepToString(parts);
    }
}
