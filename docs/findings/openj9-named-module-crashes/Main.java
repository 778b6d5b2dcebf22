/*
 * @test
 * @summary GetNamedModule crashes for a class loader that has not been used yet
 * @run main/othervm/native -agentlib:Openj9NamedModuleCrashes Main
 */

public class Main {
    private static native Module find(ClassLoader loader);

    public static void main(String[] arguments) {
        if (find(new ClassLoader() {}) != null) {
            throw new AssertionError("a new loader has a named module");
        }
    }
}
