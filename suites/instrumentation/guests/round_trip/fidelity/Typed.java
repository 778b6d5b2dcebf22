package fidelity;

import fidelity.Marks.InvisibleOnType;
import fidelity.Marks.OnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A type annotation on each kind of target. */
public abstract class Typed<@OnType("alpha parameter") T extends @OnType("alpha bound") Number>
        extends @OnType("alpha superclass") Object
        implements @OnType("alpha interface") @InvisibleOnType Comparable<@OnType("argument") T> {
    @OnType("alpha field") int simple;
    int plain;
    Map<@OnType("alpha key") String, List<? extends @OnType("alpha wildcard") T>> path;
    @InvisibleOnType String @OnType("alpha outer") [] @OnType("inner") [] array;

    @OnType("alpha constructor")
    Typed() {}

    abstract <@OnType("alpha variable") U extends @OnType("first") Number & @OnType("alpha second") Runnable>
            @OnType("alpha result") U overloaded(
                    @OnType("alpha receiver") Typed<T> this, int plain, @OnType("alpha formal") U formal)
                    throws @OnType("alpha thrown") Exception;

    void overloaded() {}

    @InvisibleOnType
    Object overloaded(@OnType("alpha given") Object given) {
        @OnType("alpha local") List<String> local = new @OnType("new") @InvisibleOnType ArrayList<>();
        return given instanceof @OnType("test") String ? (@OnType("alpha cast") String) given : local;
    }
}
