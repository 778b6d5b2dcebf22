/*
 * @test
 * @summary FollowReferences misses an object that only a compiled frame holds
 * @run main/othervm/native -agentlib:Openj9WalkMissesCompiledFrames
 *      -XX:+IgnoreUnrecognizedVMOptions
 *      -Xjit:count=1000,disableAsyncCompilation,limit={Main.hold*} Main
 */

public class Main {
    private static volatile Object shelf = new Box();

    static class Box {}

    private static native int countReferences(Class<?> toClass);

    private static int walk(boolean isWanted) {
        return isWanted ? countReferences(Box.class) : 0;
    }

    private static int hold(boolean isWanted) {
        Object box = shelf;
        shelf = null;
        int count = walk(isWanted);
        shelf = box;
        return count;
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 100_000; i++) {
            hold(false);
        }
        if (hold(true) == 0) {
            throw new AssertionError("no reference to the live box was reported");
        }
    }
}
