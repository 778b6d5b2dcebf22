// requires: truffle
package truffle.language;

import com.oracle.truffle.api.frame.FrameDescriptor;
import com.oracle.truffle.api.frame.FrameSlotKind;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.SourceSection;

/** A program or a function, with a slot for each variable from a to z. */
final class TinyFunction extends RootNode {
    private final String name;
    private final SourceSection section;
    @Child private TinyNode body;

    TinyFunction(Tiny language, String name, TinyNode body) {
        super(language, variables());
        this.name = name;
        this.section = body.getSourceSection();
        this.body = body;
    }

    private static FrameDescriptor variables() {
        FrameDescriptor.Builder variables = FrameDescriptor.newBuilder().defaultValue(0);
        variables.addSlots('z' - 'a' + 1, FrameSlotKind.Object);
        return variables.build();
    }

    @Override
    public Object execute(VirtualFrame frame) {
        return body.execute(frame);
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public SourceSection getSourceSection() {
        return section;
    }
}
