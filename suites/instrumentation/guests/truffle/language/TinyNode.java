// requires: truffle
package truffle.language;

import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.instrumentation.GenerateWrapper;
import com.oracle.truffle.api.instrumentation.InstrumentableNode;
import com.oracle.truffle.api.instrumentation.ProbeNode;
import com.oracle.truffle.api.instrumentation.StandardTags.ExpressionTag;
import com.oracle.truffle.api.instrumentation.Tag;
import com.oracle.truffle.api.nodes.Node;
import com.oracle.truffle.api.source.SourceSection;

/** An instrumentable node, which is an expression unless it says otherwise. */
@GenerateWrapper
abstract class TinyNode extends Node implements InstrumentableNode {
    private SourceSection section;

    /** Gives an Integer or a Long. */
    abstract Object execute(VirtualFrame frame);

    final TinyNode at(SourceSection place) {
        section = place;
        return this;
    }

    @Override
    public SourceSection getSourceSection() {
        return section;
    }

    @Override
    public boolean isInstrumentable() {
        return true;
    }

    @Override
    public boolean hasTag(Class<? extends Tag> tag) {
        return tag == ExpressionTag.class;
    }

    @Override
    public WrapperNode createWrapper(ProbeNode probe) {
        return new TinyNodeWrapper(this, probe);
    }
}
