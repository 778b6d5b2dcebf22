package races;

import conform.Report;
import conform.Subjects;
import java.util.ArrayList;
import java.util.List;

/**
 * The subject of a race runs numbered laps, so its frames, locals, monitors and events are known at
 * each moment. Each lap takes a step of the transition, and so do the subject's peers.
 */
public final class Course {
    /** The subject holds this in {@code guarded}, and nobody else ever does. */
    static final Object OWN = new Object();

    private static final List<Thread> STARTED = new ArrayList<>();

    private static volatile boolean isOver;
    private static volatile Thread subject;
    private static volatile Thread running;
    private static volatile long begun;
    private static volatile long finished;
    private static volatile long received;
    private static volatile int leastVersion;
    private static volatile Anchor anchor;

    private Course() {}

    static void start(String transition, boolean isVirtual, boolean isShortLived, int peers) throws Exception {
        Steps.choose(transition);
        Marks.mark(0);
        Versioned.version();
        for (int count = 0; count < peers; count++) {
            Runnable task = new Task(Task.PEER, isVirtual);
            begin(Steps.peer = isVirtual ? Subjects.virtual(task) : new Thread(task));
        }
        if (isShortLived) {
            begin(new Thread(new Task(Task.RELAY, isVirtual)));
        } else {
            begin(subject = newSubject(Task.LAPS, isVirtual));
        }
    }

    static void stop() throws InterruptedException {
        isOver = true;
        for (Thread thread : STARTED) {
            thread.join();
        }
    }

    /** Has another thread end the JVM, while the laps go on. */
    static void exit() {
        begin(new Thread(new Task(Task.EXIT, false)));
    }

    /** Unlike a thread in native code, one that sleeps does not hold up the JVM's end. */
    static void rest() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
    }

    /** It may be about to start, or have ended. */
    static Thread subject() {
        return subject;
    }

    /** Whether the thread is certainly alive. */
    static boolean isRunning(Thread thread) {
        return running == thread;
    }

    static long begun() {
        return begun;
    }

    static long finished() {
        return finished;
    }

    /** The number of the latest token that a tool has put into the local {@code gift}. */
    static long received() {
        return received;
    }

    static Token newToken(long number) {
        return new Token(number);
    }

    static long numberOf(Token token) {
        return token.number;
    }

    /** From now on, a call of an older {@link Versioned} fails the case. */
    static void demand(int version) {
        leastVersion = version;
    }

    private static Thread newSubject(int role, boolean isVirtual) {
        Runnable task = new Task(role, isVirtual);
        Thread thread = isVirtual ? Subjects.virtual(task) : Subjects.thread(task);
        thread.setName("subject");
        return thread;
    }

    private static void begin(Thread thread) {
        thread.setDaemon(true);
        STARTED.add(thread);
        thread.start();
    }

    /** Each lap gets a new thread, whose start and end are the steps. */
    private static void relay(boolean isVirtual) throws InterruptedException {
        while (!isOver) {
            Thread thread = newSubject(Task.ONE_LAP, isVirtual);
            subject = thread;
            Steps.BEGUN.incrementAndGet();
            thread.start();
            thread.join();
            Steps.ENDED.incrementAndGet();
        }
    }

    private static void laps(boolean onlyOne) throws Exception {
        // It escapes, so it is a real object, but then only this frame holds it.
        Anchor held = new Anchor();
        anchor = held;
        anchor = null;
        running = Thread.currentThread();
        do {
            long number = begun + 1;
            begun = number;
            outer(number);
            finished = number;
        } while (!onlyOne && !isOver);
        running = null;
        anchor = held;
    }

    private static void outer(long number) throws Exception {
        Token gift = null;
        Token token = new Token(number);
        // A virtual thread that holds a monitor may be unable to unmount.
        if (number % 2 == 1) {
            guarded(number, token);
        } else {
            inner(number, token);
        }
        if (gift != null) {
            received = gift.number;
        }
        if (token.number != number) {
            Report.error("the subject's token changed during a lap");
        }
    }

    private static void guarded(long number, Token token) throws Exception {
        synchronized (OWN) {
            inner(number, token);
        }
    }

    private static void inner(long number, Token token) throws Exception {
        Marks.mark(number);
        int least = leastVersion;
        if (Versioned.version() < least) {
            Report.error("a call that began after a redefinition ran an older version");
            leastVersion = 0;
        }
        // So each compiler's code for this method depends on the call site.
        if (Steps.chosen instanceof Steps.Compilation) {
            Steps.Compilation.depend();
        }
        Shifting.step(number);
    }

    static final class Anchor {}

    static final class Token {
        final long number;

        Token(long number) {
            this.number = number;
        }
    }

    /** Each event that a race counts happens here, once per lap. */
    static final class Marks {
        private static final RuntimeException STUMBLE = new RuntimeException();

        static long written;
        static volatile Specimen specimen;

        static long mark(long number) {
            written = number;
            specimen = new Specimen(number);
            try {
                throw STUMBLE;
            } catch (RuntimeException caught) {
                return written;
            }
        }
    }

    static final class Specimen {
        final long lap;

        Specimen(long lap) {
            this.lap = lap;
        }
    }

    /** For a case to redefine. */
    static final class Versioned {
        static int version() {
            return Steps.FIRST_VERSION;
        }
    }

    /** For a transition to redefine, while it is on the subject's stack. */
    static final class Shifting {
        static int step(long number) throws Exception {
            Steps.chosen.ofSubject(number);
            return Steps.FIRST_VERSION;
        }
    }

    /** No lambda, whose first use takes longer than a race. */
    private static final class Task implements Runnable {
        static final int LAPS = 0;
        static final int ONE_LAP = 1;
        static final int RELAY = 2;
        static final int PEER = 3;
        static final int EXIT = 4;

        private final int role;
        private final boolean isVirtual;

        Task(int role, boolean isVirtual) {
            this.role = role;
            this.isVirtual = isVirtual;
        }

        @Override
        public void run() {
            try {
                perform();
            } catch (Exception thrown) {
                throw new IllegalStateException(thrown);
            }
        }

        private void perform() throws Exception {
            switch (role) {
                case LAPS:
                    laps(false);
                    break;
                case ONE_LAP:
                    Steps.ENDED.incrementAndGet();
                    laps(true);
                    Steps.BEGUN.incrementAndGet();
                    break;
                case RELAY:
                    relay(isVirtual);
                    break;
                case PEER:
                    for (long turn = 0; !isOver; turn++) {
                        Steps.chosen.ofPeer(turn);
                    }
                    break;
                default:
                    Report.finished();
                    Runtime.getRuntime().halt(0);
            }
        }
    }
}
