package groups;

/** Builds trees of thread groups. */
final class Groups {
    private Groups() {}

    static ThreadGroup current() {
        return Thread.currentThread().getThreadGroup();
    }

    static ThreadGroup root() {
        ThreadGroup group = current();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    static ThreadGroup group(ThreadGroup parent, String name) {
        return new ThreadGroup(parent, name);
    }

    static Thread thread(ThreadGroup group, Runnable task) {
        return new Thread(group, task);
    }
}
