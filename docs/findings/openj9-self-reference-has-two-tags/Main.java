/*
 * @test
 * @summary FollowReferences gives two places for the tag of a self-reference
 * @run main/othervm/native -agentlib:Openj9SelfReferenceHasTwoTags Main
 */

public class Main {
    private final Object self = this;

    private static native boolean arePointersEqual(Object object);

    public static void main(String[] arguments) {
        if (!arePointersEqual(new Main())) {
            throw new AssertionError("tag_ptr and referrer_tag_ptr differ");
        }
    }
}
