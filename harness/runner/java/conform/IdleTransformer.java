package conform;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicLong;

/** The agent of the condition {@code idle-transformer}. */
public final class IdleTransformer implements ClassFileTransformer {
    static final AtomicLong OFFERS = new AtomicLong();

    private IdleTransformer() {}

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new IdleTransformer(), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        OFFERS.incrementAndGet();
        return null;
    }
}
