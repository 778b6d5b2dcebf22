package class_events;

import java.util.concurrent.CountDownLatch;

/** Classes that nothing loads until a case asks. */
public final class Loads {
    static int initialisations;

    static {
        // Loaded now, so that it is not among the events.
        new User("").getName();
    }

    static int initialisations() {
        return initialisations;
    }

    static void use(String name) throws ClassNotFoundException {
        Class.forName("class_events.Loads$" + name);
    }

    /** A live thread that is ready to use a class. */
    static Thread user(String name) {
        User user = new User(name);
        user.start();
        return user;
    }

    static final class User extends Thread {
        private final CountDownLatch go = new CountDownLatch(1);
        private final String wanted;

        User(String wanted) {
            super("user");
            this.wanted = wanted;
        }

        void complete() throws InterruptedException {
            go.countDown();
            join();
        }

        @Override
        public void run() {
            try {
                go.await();
                use(wanted);
            } catch (InterruptedException | ClassNotFoundException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    static class Parent {}

    static final class Child extends Parent {}

    static final class First {}

    static final class Second {}

    static final class Third {}

    static final class Counted implements Cloneable {
        static int shared;
        int narrow;
        long wide;

        static {
            initialisations++;
        }
    }
}
