// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.instrumentation.ExecuteSourceListener;
import com.oracle.truffle.api.instrumentation.Instrumenter;
import com.oracle.truffle.api.instrumentation.LoadSourceListener;
import com.oracle.truffle.api.instrumentation.LoadSourceSectionListener;
import com.oracle.truffle.api.instrumentation.SourceFilter;
import com.oracle.truffle.api.source.SourceSection;
import java.util.ArrayList;
import java.util.List;

/** Listeners for sources and their sections. */
final class Loading {
    /** Truffle forgets a root that nothing else holds. */
    private static final List<CallTarget> PARSED = new ArrayList<>();

    private Loading() {}

    private static CallTarget parse(Lab lab, String name, String text) {
        return kept(lab.parse(Lab.source(name, text)));
    }

    private static CallTarget kept(CallTarget target) {
        PARSED.add(target);
        return target;
    }

    static void loadedSources(Lab lab) {
        Instrumenter instrumenter = lab.instrumenter;
        parse(lab, "old", "1");
        var all = instrumenter.attachLoadSourceListener(SourceFilter.ANY, loads(lab, "all:"), true);
        instrumenter.attachLoadSourceListener(SourceFilter.ANY, loads(lab, "later:"), false);
        var onlyOld = SourceFilter.newBuilder().sourceIs(source -> source.getName().equals("old")).build();
        var created = instrumenter.createLoadSourceBinding(onlyOld, loads(lab, "created:"), true);
        lab.report("attached");
        created.attach();
        lab.report("created and attached");
        CallTarget program = parse(lab, "new", "f{6} f()+7");
        lab.report("parsed");
        lab.run("executed", program);
        all.dispose();
        parse(lab, "last", "1");
        lab.report("disposed");
    }

    private static LoadSourceListener loads(Lab lab, String prefix) {
        return event -> lab.note(prefix + event.getSource().getName());
    }

    static void executedSources(Lab lab) {
        Instrumenter instrumenter = lab.instrumenter;
        parse(lab, "old", "1").call();
        parse(lab, "library", "f{6} g{7}");
        parse(lab, "idle", "h{8}");
        instrumenter.attachExecuteSourceListener(SourceFilter.ANY, executions(lab, "all:"), true);
        instrumenter.attachExecuteSourceListener(SourceFilter.ANY, executions(lab, "later:"), false);
        var created = instrumenter.createExecuteSourceBinding(
                SourceFilter.ANY, executions(lab, "created:"), true);
        lab.report("attached");
        CallTarget program = parse(lab, "new", "f()+g()");
        lab.report("parsed");
        lab.run("executed", program);
        lab.run("executed again", program);
        created.attach();
        lab.report("created and attached");
    }

    private static ExecuteSourceListener executions(Lab lab, String prefix) {
        return event -> lab.note(prefix + event.getSource().getName());
    }

    static void sections(Lab lab) {
        Instrumenter instrumenter = lab.instrumenter;
        kept(lab.parse("1+2"));
        instrumenter.attachLoadSourceSectionListener(Lab.ADDITIONS, sections(lab, "all:"), true);
        instrumenter.attachLoadSourceSectionListener(Lab.ADDITIONS, sections(lab, "later:"), false);
        var created = instrumenter.createLoadSourceSectionBinding(Lab.ADDITIONS, sections(lab, ""), true);
        lab.report("attached");
        CallTarget program = kept(lab.parse("6+7"));
        lab.report("parsed");
        lab.run("executed", program);
        created.attach();
        lab.report("created and attached");
        instrumenter.visitLoadedSourceSections(Lab.ADDITIONS, sections(lab, ""));
        lab.report("visited");
        for (SourceSection section : instrumenter.querySourceSections(Lab.EXPRESSIONS)) {
            lab.note(section.getCharacters().toString());
        }
        lab.report("queried");
        Lab.fact("wrapped", lab.wrapped());
    }

    private static LoadSourceSectionListener sections(Lab lab, String prefix) {
        return event -> lab.note(prefix + event.getSourceSection().getCharacters());
    }
}
