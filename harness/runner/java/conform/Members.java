package conform;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds members by name for the agent. A result holds the member, its class, and letters for
 * static or instance, for its type and for its parameters' types; then the parameters' classes.
 */
final class Members {
    private Members() {}

    static Object[] method(Class<?> start, String name) throws NoSuchMethodException {
        List<Executable> found = new ArrayList<>();
        for (Class<?> type = start; type != null && found.isEmpty(); type = type.getSuperclass()) {
            boolean constructor = name.startsWith("<init>");
            select(constructor ? type.getDeclaredConstructors() : type.getDeclaredMethods(), name, found);
        }
        if (found.isEmpty()) {
            select(start.getMethods(), name, found);
        }
        if (found.size() != 1) {
            throw new NoSuchMethodException(
                    start.getName() + " has " + found.size() + " methods that match " + name);
        }
        Executable method = found.get(0);
        Class<?> result = method instanceof Method ? ((Method) method).getReturnType() : void.class;
        return describe(method, result, method.getParameterTypes());
    }

    static Object[] field(Class<?> start, String name) throws NoSuchFieldException {
        for (Class<?> type = start; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return describe(field, field.getType());
                }
            }
        }
        throw new NoSuchFieldException(start.getName() + "." + name);
    }

    private static void select(Executable[] candidates, String wanted, List<Executable> found) {
        for (Executable candidate : candidates) {
            boolean isMethod = candidate instanceof Method;
            String name = isMethod ? candidate.getName() : "<init>";
            if (!wanted.startsWith(name) || isMethod && ((Method) candidate).isBridge()) {
                continue;
            }
            StringBuilder withParameters = new StringBuilder(name).append('(');
            for (Class<?> parameter : candidate.getParameterTypes()) {
                withParameters.append(descriptor(parameter));
            }
            if (wanted.equals(name) || wanted.contentEquals(withParameters.append(')'))) {
                found.add(candidate);
            }
        }
    }

    private static Object[] describe(Member member, Class<?> type, Class<?>... parameters) {
        StringBuilder letters = new StringBuilder(Modifier.isStatic(member.getModifiers()) ? "s" : "i");
        letters.append(letter(type));
        for (Class<?> parameter : parameters) {
            letters.append(letter(parameter));
        }
        Object[] head = {member, member.getDeclaringClass(), letters.toString()};
        Object[] result = Arrays.copyOf(head, head.length + parameters.length);
        System.arraycopy(parameters, 0, result, head.length, parameters.length);
        return result;
    }

    private static char letter(Class<?> type) {
        return type.isPrimitive() ? descriptor(type).charAt(0) : 'L';
    }

    private static String descriptor(Class<?> type) {
        if (type == void.class) {
            return "V";
        }
        // An array class's name is a bracket and its element's descriptor, with dots.
        return Array.newInstance(type, 0).getClass().getName().substring(1).replace('.', '/');
    }
}
