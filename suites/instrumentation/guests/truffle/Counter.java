// requires: truffle
package truffle;

import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.EventContext;
import com.oracle.truffle.api.instrumentation.ExecutionEventNode;
import com.oracle.truffle.api.instrumentation.ExecutionEventNodeFactory;
import java.util.concurrent.atomic.AtomicLong;

/** Splices in nodes that count how often they are entered. */
final class Counter implements ExecutionEventNodeFactory {
    final AtomicLong count = new AtomicLong();

    @Override
    public ExecutionEventNode create(EventContext place) {
        return new CountingNode();
    }

    final class CountingNode extends ExecutionEventNode {
        @Override
        protected void onEnter(VirtualFrame frame) {
            count.incrementAndGet();
        }
    }
}
