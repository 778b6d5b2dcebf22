package compiled_code;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** HotSpot's own account of its compiled methods. */
public final class CodeCache {
    static Object list() throws JMException {
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        return ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerCodelist", null, null);
    }
}
