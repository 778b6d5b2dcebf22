package agents;

/** The class that gets transformed. Each transformer adds a letter to its trail. */
public final class Specimen {
    @Override
    public String toString() {
        return "trail:";
    }
}
