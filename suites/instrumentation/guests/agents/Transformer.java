package agents;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.security.ProtectionDomain;

/** Changes the classes whose internal names start in one way, and leaves the others alone. */
public abstract class Transformer implements ClassFileTransformer {
    private final String prefix;

    protected Transformer() {
        this("agents/Specimen");
    }

    protected Transformer(String prefix) {
        this.prefix = prefix;
    }

    protected abstract byte[] change(byte[] file) throws IllegalClassFormatException;

    @Override
    public final byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file)
            throws IllegalClassFormatException {
        return name != null && name.startsWith(prefix) ? change(file) : null;
    }
}
