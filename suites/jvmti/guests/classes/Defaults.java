package classes;

/** Types that inherit default and abstract methods without declaring them. */
public final class Defaults {
    interface Top {
        default <T> void given(T value) {}

        void open();
    }

    interface Middle extends Top {
        void own();
    }

    interface Reabstracted extends Top {
        @Override
        <T> void given(T value);
    }

    abstract static class Partial implements Middle {
        @Override
        public void own() {}
    }

    static final class Complete extends Partial {
        @Override
        public void open() {}
    }

    abstract static class Overriding implements Middle, Reabstracted {
        abstract void zebra();

        static void aardvark() {}
    }
}
