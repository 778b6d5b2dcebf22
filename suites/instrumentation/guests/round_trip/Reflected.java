import java.lang.annotation.AnnotationFormatError;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** What a program can learn of each attribute of a class, by reflection or by running it. */
final class Reflected {
    /** Enough to take each branch of the corpus. */
    private static final int CALLS = 5;

    private static final int CONSTANT = Modifier.PUBLIC | Modifier.STATIC | Modifier.FINAL;
    private static final Map<String, Method> GETTERS = new HashMap<>();

    private Reflected() {}

    /** Adds a line of attribute, holder, name and value, with tabs between, for each member. */
    static void describe(Class<?> type, String attribute, StringBuilder lines) throws Exception {
        add(lines, attribute, "Class", type, "", type);
        for (Field field : type.getDeclaredFields()) {
            add(lines, attribute, "Field", type, field.getName(), field);
        }
        for (Executable[] all : new Executable[][] {type.getDeclaredMethods(), type.getDeclaredConstructors()}) {
            for (Executable each : all) {
                add(lines, attribute, "Method", type, each.getName() + Arrays.toString(each.getParameterTypes()), each);
            }
        }
        Object[] components = (Object[]) ask(type, "getRecordComponents");
        for (Object component : components == null ? new Object[0] : components) {
            add(lines, attribute, "Component", type, (String) ask(component, "getName"), component);
        }
    }

    private static void add(
            StringBuilder lines, String attribute, String holder, Class<?> type, String name, Object element) {
        Object value;
        try {
            value = value(attribute, (AnnotatedElement) element);
        } catch (Exception | LinkageError | AnnotationFormatError thrown) {
            value = "threw " + thrown;
        }
        if (value != null) {
            lines.append(attribute).append('\t').append(holder).append('\t').append(type.getName());
            lines.append(' ').append(name).append('\t').append(value.toString().replace('\n', ' ')).append('\n');
        }
    }

    /** The result of a getter that older releases or other elements lack, or else null. */
    private static Object ask(Object element, String getter) throws Exception {
        String key = element.getClass().getName() + "." + getter;
        if (!GETTERS.containsKey(key)) {
            try {
                GETTERS.put(key, element.getClass().getMethod(getter));
            } catch (NoSuchMethodException absent) {
                GETTERS.put(key, null);
            }
        }
        return GETTERS.get(key) == null ? null : GETTERS.get(key).invoke(element);
    }

    private static List<Object> askAll(Object element, String... getters) throws Exception {
        List<Object> answers = new ArrayList<>();
        for (String getter : getters) {
            Object answer = ask(element, getter);
            if (answer != null) {
                answers.addAll(Arrays.asList(answer instanceof Object[] ? (Object[]) answer : new Object[] {answer}));
            }
        }
        return answers;
    }

    private static Object sorted(List<Object> all) {
        TreeSet<String> texts = new TreeSet<>();
        for (Object each : all) {
            texts.add(String.valueOf(each));
        }
        return texts;
    }

    private static Object value(String attribute, AnnotatedElement element) throws Exception {
        switch (attribute) {
            case "declaration":
                return askAll(element, "getModifiers", "getSuperclass", "getInterfaces", "getReturnType", "getType");
            case "ConstantValue":
                boolean isConstant = element instanceof Field && ((Field) element).getModifiers() == CONSTANT;
                return isConstant ? constant((Field) element) : null;
            case "Exceptions":
                return askAll(element, "getExceptionTypes");
            case "Signature":
                return askAll(
                        element, "toGenericString", "getGenericSuperclass", "getGenericInterfaces", "getGenericSignature");
            case "Code":
                return calls(element, false);
            case "LineNumberTable":
                return calls(element, true);
            case "RuntimeVisibleAnnotations":
                return Arrays.toString(element.getDeclaredAnnotations());
            case "RuntimeVisibleParameterAnnotations":
                return Arrays.deepToString(askAll(element, "getParameterAnnotations").toArray());
            case "AnnotationDefault":
                return askAll(element, "getDefaultValue");
            case "RuntimeVisibleTypeAnnotations":
                return typeAnnotations(element);
            case "MethodParameters":
                return element instanceof Executable ? parameters((Executable) element) : null;
            case "InnerClasses":
                return sorted(askAll(element, "getDeclaredClasses", "getDeclaringClass", "getSimpleName"));
            case "EnclosingMethod":
                return askAll(element, "getEnclosingClass", "getEnclosingMethod", "getEnclosingConstructor");
            case "NestHost":
            case "NestMembers":
            case "PermittedSubclasses":
                return sorted(askAll(element, "get" + attribute));
            case "Record":
                return askAll(element, "isRecord", "getRecordComponents", "getAccessor");
            default:
                return null;
        }
    }

    /** With its hash, since a lone surrogate does not survive UTF-8. */
    private static Object constant(Field field) throws IllegalAccessException {
        field.setAccessible(true);
        Object value = field.get(null);
        return value instanceof Enum ? value : value + " " + value.hashCode();
    }

    /** The results of a public static method that takes a number, or else where it threw. */
    static List<Object> calls(AnnotatedElement element, boolean traces) throws IllegalAccessException {
        if (!(element instanceof Method)) {
            return null;
        }
        Method method = (Method) element;
        if (method.getModifiers() != (Modifier.PUBLIC | Modifier.STATIC)
                || !Arrays.equals(method.getParameterTypes(), new Class<?>[] {int.class})) {
            return null;
        }
        List<Object> results = new ArrayList<>();
        for (int argument = 0; argument < CALLS; argument++) {
            try {
                Object result = method.invoke(null, argument);
                results.add(traces ? "returned" : result);
            } catch (InvocationTargetException wrapper) {
                results.add(traces ? wrapper.getCause().getStackTrace()[0] : wrapper.getCause());
            }
        }
        return results;
    }

    private static List<String> parameters(Executable executable) {
        List<String> all = new ArrayList<>();
        for (Parameter parameter : executable.getParameters()) {
            all.add(parameter.getName() + " " + parameter.getModifiers());
        }
        return all;
    }

    private static List<Object> typeAnnotations(AnnotatedElement element) throws Exception {
        List<Object> types = askAll(element, "getAnnotatedType", "getAnnotatedSuperclass", "getAnnotatedInterfaces");
        types.addAll(askAll(element, "getAnnotatedReturnType", "getAnnotatedReceiverType"));
        types.addAll(askAll(element, "getAnnotatedParameterTypes", "getAnnotatedExceptionTypes"));
        List<Object> found = new ArrayList<>();
        if (element instanceof GenericDeclaration) {
            for (TypeVariable<?> variable : ((GenericDeclaration) element).getTypeParameters()) {
                found.add(Arrays.toString(variable.getAnnotations()));
                types.addAll(Arrays.asList(variable.getAnnotatedBounds()));
            }
        }
        for (int i = 0; i < types.size(); i++) {
            AnnotatedType type = (AnnotatedType) types.get(i);
            found.add(type == null ? "" : Arrays.toString(type.getAnnotations()));
            if (type instanceof AnnotatedParameterizedType) {
                types.addAll(Arrays.asList(((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments()));
            } else if (type instanceof AnnotatedWildcardType) {
                types.addAll(Arrays.asList(((AnnotatedWildcardType) type).getAnnotatedUpperBounds()));
            } else if (type instanceof AnnotatedArrayType) {
                types.add(((AnnotatedArrayType) type).getAnnotatedGenericComponentType());
            }
        }
        return found;
    }
}
