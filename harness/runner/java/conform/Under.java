package conform;

/** Runs a case under those conditions that Java code brings about. */
final class Under implements Runnable {
    private final boolean checks;
    private final String guestName;

    private Under(boolean checks, String guestName) {
        this.checks = checks;
        this.guestName = guestName;
    }

    static boolean has(String name) {
        return System.getProperty("conform.under." + name) != null;
    }

    static void run(boolean checks, String guestName) throws Throwable {
        Report.atFinish = new Counts();
        if (has("attached")) {
            attachAgent(guestName);
        }
        Under under = new Under(checks, guestName);
        if (has("virtual-caller")) {
            Thread caller = Subjects.virtualThreads().newThread(under);
            caller.setName(Thread.currentThread().getName());
            caller.start();
            caller.join();
        } else {
            under.perform();
        }
    }

    @Override
    public void run() {
        try {
            Report.did("virtual-caller", 1);
            perform();
        } catch (Throwable thrown) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
        }
    }

    private void perform() throws Throwable {
        Class<?> guest = Main.load(guestName);
        if (has("activities")) {
            Main.haltUnless(Agent.beginActivities());
            Report.afterLine = new Rounds();
        }
        Main.perform(checks, guest);
    }

    /** By then the JVM has loaded the guest, compiled code and collected. */
    private static void attachAgent(String guestName) throws Exception {
        if (!guestName.equals("-")) {
            Class.forName(guestName, false, Under.class.getClassLoader());
        }
        Class<?> api = Platform.attachApi();
        Object jvm = Platform.attachToSelf();
        System.gc();
        api.getMethod("loadAgentPath", String.class, String.class)
                .invoke(jvm, System.getProperty("conform.agent"), System.getProperty("conform.agent.options"));
        api.getMethod("detach").invoke(jvm);
        Report.did("attached", 1);
    }

    private static final class Rounds implements Runnable {
        @Override
        public void run() {
            Agent.letRoundsIn();
        }
    }

    private static final class Counts implements Runnable {
        private final long offeredBefore = has("idle-transformer") ? IdleTransformer.OFFERS.get() : 0;

        @Override
        public void run() {
            if (has("activities")) {
                Agent.endActivities();
            }
            if (has("virtual-subjects")) {
                Report.did(has("pinned-subjects") ? "pinned-subjects" : "virtual-subjects", Subjects.started());
            }
            if (has("idle-transformer")) {
                Report.did("idle-transformer", IdleTransformer.OFFERS.get() - offeredBefore);
            }
        }
    }
}
