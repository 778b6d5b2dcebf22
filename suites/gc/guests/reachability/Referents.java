package reachability;

import java.lang.ref.Reference;
import java.lang.reflect.Method;

/** Asks references about their referents, in ways that not every release has. */
final class Referents {
    private Referents() {}

    /** What {@code refersTo} answers, or "absent" before JDK 16. */
    static Object refersTo(Reference<?> reference, Object object) throws ReflectiveOperationException {
        Method method;
        try {
            method = Reference.class.getMethod("refersTo", Object.class);
        } catch (NoSuchMethodException older) {
            return "absent";
        }
        return method.invoke(reference, object);
    }

    /** A letter per reference: {@code c} if it is cleared, else {@code r}. */
    static String states(Reference<?>... references) {
        // Held until all are read, so that no collection can clear one in between.
        Object[] referents = new Object[references.length];
        for (int i = 0; i < references.length; i++) {
            referents[i] = references[i].get();
        }
        StringBuilder letters = new StringBuilder();
        for (Object referent : referents) {
            letters.append(referent == null ? 'c' : 'r');
        }
        return letters.toString();
    }
}
