package transformers;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/** Keeps the arguments of each call, and changes nothing. */
public final class Witness implements ClassFileTransformer {
    public static final class Call {
        public ClassLoader loader;
        public String name;
        public Class<?> redefined;
        public ProtectionDomain domain;
        public byte[] file;
    }

    private final List<Call> calls = new ArrayList<>();

    public Witness() {
        // Loads the class now, not in the middle of a call.
        new Call();
    }

    @Override
    public synchronized byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        Call call = new Call();
        call.loader = loader;
        call.name = name;
        call.redefined = redefined;
        call.domain = domain;
        call.file = file.clone();
        calls.add(call);
        return null;
    }

    /** Removes and returns the calls for the class of this binary name. */
    public synchronized List<Call> take(String name) {
        List<Call> taken = new ArrayList<>();
        for (Call call : calls.toArray(new Call[0])) {
            if (name.replace('.', '/').equals(call.name)) {
                taken.add(call);
            }
        }
        calls.removeAll(taken);
        return taken;
    }

    public synchronized List<Call> all() {
        return new ArrayList<>(calls);
    }
}
