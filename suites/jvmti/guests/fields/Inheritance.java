package fields;

import java.util.List;

/** Fields that a class inherits or hides. */
public final class Inheritance {
    interface Constants {
        Object SHARED = new Object();
    }

    static class Grandparent {
        protected byte oldest;
        static volatile long counter;
    }

    static class Parent extends Grandparent implements Constants {
        public int hidden;
        List<String> names;
    }

    static final class Child extends Parent {
        transient double hidden;
    }
}
