package objects;

import conform.Agent;

/** Objects whose own hash code must not be asked for, taken through the states of a lock. */
public final class Hashes {
    static Object[] objects = new Object[200];

    static {
        for (int index = 0; index < objects.length; index++) {
            objects[index] = new Hashes();
        }
    }

    private Hashes() {}

    /** Reaches a checkpoint with the object locked, locked twice, and waited on. */
    static void lock(Object object) throws InterruptedException {
        synchronized (object) {
            Agent.checkpoint();
            synchronized (object) {
                Agent.checkpoint();
            }
            object.wait(1);
            Agent.checkpoint();
        }
    }

    @Override
    public int hashCode() {
        throw new AssertionError("hashCode() was called");
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }
}
