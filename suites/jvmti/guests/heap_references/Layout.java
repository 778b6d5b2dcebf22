package heap_references;

/** Fields in a hierarchy that reaches one interface by two paths and hides one field. */
public final class Layout {
    static Object inRoot = new Object();
    static Object inRight = new Object();
    static Object inBase = new Object();
    static Object inBaseClass = new Object();
    static Object inDerived = new Object();
    static Object inDerivedClass = new Object();
    static Object hiding = new Object();
    static Base base = new Base();
    static Derived derived = new Derived();

    private Layout() {}

    interface Root {
        int NUMBER = 10;
        Object OBJECT = inRoot;
    }

    interface Left extends Root {
        long LEFT_NUMBER = 20;
    }

    interface Right extends Root {
        Object RIGHT_OBJECT = inRight;
        short RIGHT_NUMBER = 30;
    }

    static class Base implements Left {
        static int staticNumber = 40;
        private final Object hidden = inBase;
        protected byte number = 50;
        static Object staticObject = inBaseClass;
    }

    static class Empty extends Base {}

    static final class Derived extends Empty implements Right {
        public Object object = inDerived;
        static long ownStaticNumber = 60;
        volatile long ownNumber = 70;
        static Object ownStaticObject = inDerivedClass;
        Object unset;
        transient Object hidden = hiding;
    }
}
