// requires: jdk >= 17
package retransformation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import redefinition.Reflection.Note;
import redefinition.Reflection.TypeNote;

/** Records whose components have attributes. */
public final class Records {
    @Retention(RetentionPolicy.CLASS)
    @Target(ElementType.RECORD_COMPONENT)
    @interface Unseen {}

    sealed interface Figure permits Visible, Invisible {}

    record Visible(@Note("x") int x, @TypeNote("names") List<String> names, long plain) implements Figure {}

    record Invisible(@Unseen int x, int y) implements Figure {}

    static String describe(Class<?> record) {
        StringBuilder text = new StringBuilder(Arrays.toString(Figure.class.getPermittedSubclasses()));
        for (RecordComponent component : record.getRecordComponents()) {
            text.append(component.getName()).append(component.getAnnotatedType());
            text.append(Arrays.toString(component.getAnnotations()));
        }
        return text.toString();
    }
}
