import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** Each way to hold on to a class's code or attributes. Each family has its own copy of this class. */
public final class Links {
    public static volatile Object sink;

    private static final MethodType TO_INT = MethodType.methodType(int.class);

    private Links() {}

    public static Callable<?> link(Class<?> type, String route, String way) throws ReflectiveOperationException {
        switch (route) {
            case "Base.static":
                return () -> Base_V0.ofClass();
            case "Face.static":
                return () -> Face_V0.ofClass();
            case "Data.static":
                return () -> Data_V0.ofClass();
            case "Mode.static":
                return () -> Mode_V0.ofClass();
            case "Base.constructor":
                return () -> new Base_V0().born;
            case "Base.reference":
                return Base_V0::ofClass;
            case "Base.constant-handle":
                return () -> call(Constant.HANDLE);
            case "Mode.values":
                return () -> Arrays.toString(Mode_V0.values()) + Mode_V0.valueOf("ON").ordinal();
            case "Data.text":
                Data_V0 data = new Data_V0(7);
                return () -> data.toString().replaceAll("@.*", "");
            case "Data.components":
                return () -> components(type);
            default:
                Callable<?> link = toAnObject(new Heir(), route);
                return link != null ? link : toAClass(type, way);
        }
    }

    private static Callable<?> toAnObject(Heir heir, String route) throws ReflectiveOperationException {
        Base_V0 base = heir;
        Face_V0<String> face = heir;
        switch (route) {
            case "Base.virtual":
                return () -> base.plain();
            case "Base.interface":
                return () -> face.plain();
            case "Base.super":
                return () -> heir.ofParent();
            case "Base.private":
                return () -> base.viaSecret();
            case "Base.synchronized":
                return () -> base.locked();
            case "Base.nestmate":
                return () -> Base_V0.Mate.of(base);
            case "Face.default":
                return () -> base.inherited();
            case "Face.super":
                return () -> heir.ofFace();
            case "Base.bound-handle":
            case "Face.bound-handle":
                MethodHandle bound = MethodHandles.lookup().bind(heir, route.startsWith("Base") ? "plain" : "inherited", TO_INT);
                return () -> call(bound);
            case "Base.reflected-constructor":
                Constructor<Base_V0> constructor = Base_V0.class.getConstructor();
                return () -> constructor.newInstance().born;
            default:
                return null;
        }
    }

    private static Callable<?> toAClass(Class<?> type, String way) throws ReflectiveOperationException {
        switch (way) {
            case "reflection":
                Method method = type.getMethod("ofClass");
                return () -> method.invoke(null);
            case "handle":
                MethodHandle handle = handle(type);
                return () -> call(handle);
            case "call-site":
                MethodHandle invoker = new MutableCallSite(handle(type)).dynamicInvoker();
                return () -> call(invoker);
            case "handle-proxy":
                return MethodHandleProxies.asInterfaceInstance(IntSupplier.class, handle(type))::getAsInt;
            case "lambda":
                return ((IntSupplier) type.getMethod("lambda").invoke(null))::getAsInt;
            case "extra-lambda":
                return ((IntSupplier) type.getMethod("extra").invoke(null))::getAsInt;
            case "constants":
                Method around = type.getMethod("around", Runnable.class);
                Runnable nothing = () -> {};
                return () -> Arrays.toString((Object[]) around.invoke(null, nothing));
            case "annotations":
                return () -> annotations(type);
            case "parameters":
                return () -> Arrays.toString(type.getMethod("marked", long.class).getParameters());
            case "line":
                Method trace = type.getMethod("trace");
                return () -> ((Throwable) trace.invoke(null)).getStackTrace()[0].getLineNumber();
            case "throwable":
                // A trace is read when it is first asked for, by which time its version may be gone.
                Throwable[] last = {new Throwable()};
                return () -> {
                    sink = last[0].getStackTrace();
                    last[0] = (Throwable) type.getMethod("trace").invoke(null);
                    return "read";
                };
            case "frames":
                // So is a frame of a stack walker.
                List<Object> frames = new ArrayList<>();
                return () -> {
                    List<Object> earlier = walk(frames, type);
                    earlier.forEach(frame -> sink = frame.toString());
                    return "read";
                };
            case "private-handle":
            case "private-reflection":
                for (Method own : type.getDeclaredMethods()) {
                    if (own.getName().equals("helper")) {
                        own.setAccessible(true);
                        MethodHandle unreflected = MethodHandles.lookup().unreflect(own);
                        return way.endsWith("handle") ? () -> call(unreflected) : () -> own.invoke(null);
                    }
                }
                return () -> "none";
            case "generics":
                return () -> Arrays.toString(type.getTypeParameters());
            case "signatures":
                return () -> type.getMethod("generic", List.class).toGenericString();
            case "variables":
                // From 14 on, the JVM makes the message from the code and its table of variables.
                return () -> {
                    try {
                        return type.getMethod("generic", List.class).invoke(null, (Object) null);
                    } catch (InvocationTargetException thrown) {
                        sink = thrown.getCause().getMessage();
                        return thrown.getCause().getClass();
                    }
                };
            case "nest":
                return () -> Arrays.toString(type.getDeclaredClasses()) + type.getEnclosingClass() + type.getModifiers();
            default:
                throw new IllegalArgumentException(way);
        }
    }

    static Object text(int number) {
        return Integer.toString(number);
    }

    /** Replaces the frames with those of a call of the class, and gives the earlier ones. JDK 8 has none. */
    private static synchronized List<Object> walk(List<Object> frames, Class<?> type) throws ReflectiveOperationException {
        List<Object> earlier = new ArrayList<>(frames);
        frames.clear();
        Consumer<Object> keep = frames::add;
        type.getMethod("around", Runnable.class).invoke(null, new FutureTask<>(() -> {
            Class<?> walker = Class.forName("java.lang.StackWalker");
            return walker.getMethod("forEach", Consumer.class).invoke(walker.getMethod("getInstance").invoke(null), keep);
        }));
        return earlier;
    }

    private static List<String> annotations(Class<?> type) throws NoSuchMethodException {
        Method method = type.getMethod("marked", long.class);
        List<AnnotatedElement> elements = new ArrayList<>(Arrays.asList(type, method, method.getAnnotatedReturnType()));
        elements.addAll(Arrays.asList(method.getAnnotatedParameterTypes()));
        elements.addAll(Arrays.asList(method.getAnnotatedExceptionTypes()));
        elements.addAll(Arrays.<AnnotatedType>asList(type.getAnnotatedInterfaces()));
        elements.addAll(Arrays.asList(type.getConstructors()));
        for (Field field : type.getFields()) {
            elements.addAll(Arrays.asList(field, field.getAnnotatedType()));
        }
        List<String> texts = new ArrayList<>();
        texts.add(Arrays.deepToString(method.getParameterAnnotations()));
        elements.forEach(element -> texts.add(Arrays.toString(element.getDeclaredAnnotations())));
        return texts;
    }

    private static String components(Class<?> type) throws ReflectiveOperationException {
        if (type.getSuperclass() == Object.class) {
            return "none";
        }
        Object component = ((Object[]) Class.class.getMethod("getRecordComponents").invoke(type))[0];
        AnnotatedElement annotatedType = (AnnotatedElement) component.getClass().getMethod("getAnnotatedType").invoke(component);
        return component + Arrays.toString(((AnnotatedElement) component).getAnnotations()) + Arrays.toString(annotatedType.getAnnotations());
    }

    private static MethodHandle handle(Class<?> type) {
        try {
            return MethodHandles.lookup().findStatic(type, "ofClass", TO_INT);
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException(absent);
        }
    }

    private static int call(MethodHandle handle) throws Exception {
        try {
            return (int) handle.invokeExact();
        } catch (Throwable thrown) {
            throw new Exception(thrown);
        }
    }

    private static final class Constant {
        static final MethodHandle HANDLE = handle(Base_V0.class);
    }

    public static final class Heir extends Base_V0 implements Face_V0<String> {
        private static final long serialVersionUID = 1;

        int ofParent() {
            return super.plain();
        }

        int ofFace() {
            return super.inherited();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Mark {
        int value();

        String text();

        Class<?> type();
    }

    public @interface Hidden {
        int value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    public @interface Typed {
        int value();
    }
}
