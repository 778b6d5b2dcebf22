// requires: jdk >= 15
package classes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;

/** Defines hidden classes in this package. */
public final class Hidden {
    static Class<?> define(byte[] bytes, boolean strong) throws IllegalAccessException {
        ClassOption[] options = strong ? new ClassOption[] {ClassOption.STRONG} : new ClassOption[0];
        return MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass();
    }
}
