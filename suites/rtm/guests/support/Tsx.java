import java.lang.reflect.Method;

/** Gets compiled code ready for software TSX, and has the RTM instructions as native methods. */
final class Tsx {
    private Tsx() {}

    /**
     * Makes sure that a method is compiled and that software TSX knows its code, by calls with
     * arguments for which it takes no lock. Returns how many compilations there have been.
     */
    static int compile(Class<?> owner, String name, Object... idleArguments) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                try {
                    // The first call may give up the old code. Under -Xcomp, a call that comes
                    // through native reflection then compiles anew, which a plain one does not.
                    method.invoke(null, idleArguments);
                    method.invoke(null, idleArguments);
                } catch (ReflectiveOperationException unexpected) {
                    throw new IllegalStateException(unexpected);
                }
            }
        }
        return announce();
    }

    private static native int announce();

    static native void xabort();

    static native boolean xtest();

    static native void keepToCore(int nth);
}
