// flags: -Dexample=1
public class Main {
    public static void main(String[] arguments) {
        System.out.println("example = " + System.getProperty("example"));
    }
}
