/*
 * @test
 * @summary RetransformClasses clears a pending exception
 * @run main/othervm/native -agentlib:Openj9RedefinitionClearsAnException Main
 */

public class Main {
    static class Subject {}

    private static native void throwAndRetransform(Throwable exception, Class<?> subject);

    public static void main(String[] arguments) {
        try {
            throwAndRetransform(new IllegalStateException(), Subject.class);
        } catch (IllegalStateException expected) {
            return;
        }
        throw new AssertionError("the pending exception is gone");
    }
}
