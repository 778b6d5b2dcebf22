/*
 * @test
 * @summary GetConstantPool fails for a class with a dynamic constant
 * @requires jdk.version.major >= 21
 * @run main/othervm/native -agentlib:Openj9DynamicConstantHidesThePool Main
 */

public class Main {
    enum Color { RED }

    static class Subject {
        // For a qualified enum constant in a switch over Object, javac writes a CONSTANT_Dynamic.
        static int rank(Object any) {
            return switch (any) {
                case Color.RED -> 1;
                default -> 0;
            };
        }
    }

    private static native int getConstantPool(Class<?> subject);

    public static void main(String[] arguments) {
        Subject.rank(Color.RED);
        int error = getConstantPool(Subject.class);
        if (error != 0) {
            throw new AssertionError("GetConstantPool returned " + error);
        }
    }
}
