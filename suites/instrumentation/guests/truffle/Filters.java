// requires: truffle
package truffle;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.instrumentation.NearestSectionFilter;
import com.oracle.truffle.api.instrumentation.SourceFilter;
import com.oracle.truffle.api.instrumentation.SourceSectionFilter;
import com.oracle.truffle.api.instrumentation.SourceSectionFilter.IndexRange;
import com.oracle.truffle.api.instrumentation.StandardTags.CallTag;
import com.oracle.truffle.api.instrumentation.StandardTags.ExpressionTag;
import com.oracle.truffle.api.instrumentation.StandardTags.RootTag;
import com.oracle.truffle.api.instrumentation.StandardTags.StatementTag;
import com.oracle.truffle.api.instrumentation.StandardTags.TryBlockTag;
import com.oracle.truffle.api.source.SourceSection;
import java.util.Set;
import java.util.TreeSet;
import truffle.language.AdditionTag;
import truffle.language.Tiny;

/** Runs one program under one filter after another. */
final class Filters {
    private final Lab lab;
    private final CallTarget program;

    private Filters(Lab lab, String program) {
        this.lab = lab;
        this.program = lab.parse(program);
    }

    private void run(String step, SourceSectionFilter.Builder filter) {
        lab.runWith(step, program, lab.traceEntries(filter.build()));
    }

    private static SourceSectionFilter.Builder any() {
        return SourceSectionFilter.newBuilder();
    }

    private static SourceSectionFilter.Builder expressions() {
        return any().and(Lab.EXPRESSIONS);
    }

    private static SourceSectionFilter.Builder expressionsOf(String language) {
        return expressions().sourceFilter(SourceFilter.newBuilder().languageIs(language).build());
    }

    static void tags(Lab lab) {
        Filters filters = new Filters(lab, "f{2} 1+f()");
        filters.run("roots", any().tagIs(RootTag.class));
        filters.run("statements", any().tagIs(StatementTag.class));
        filters.run("expressions", any().tagIs(ExpressionTag.class));
        filters.run("calls or additions", any().tagIs(CallTag.class, AdditionTag.class));
        filters.run("expressions and calls", expressions().tagIs(CallTag.class));
        filters.run("calls and additions", any().tagIs(CallTag.class).tagIs(AdditionTag.class));
        filters.run("neither expressions nor roots", any().tagIsNot(ExpressionTag.class, RootTag.class));
        filters.run("not provided", any().tagIs(TryBlockTag.class));

        Set<String> tags = new TreeSet<>();
        lab.instrumenter.queryTags(lab.addition()).forEach(tag -> tags.add(tag.getSimpleName()));
        Lab.fact("tags of the addition", String.join(" ", tags));
        Lab.fact("tags of the root node", lab.instrumenter.queryTags(lab.lastProgram).size());
    }

    static void positions(Lab lab) {
        Filters filters = new Filters(lab, "1;\n2+3;\n\n  4;\n5");
        filters.run("line 2", expressions().lineIs(2));
        filters.run("line 3", expressions().lineIs(3));
        filters.run("lines 2 to 4", expressions().lineIn(2, 3));
        filters.run("not lines 2 to 4", expressions().lineNotIn(IndexRange.between(2, 5)));
        filters.run("starts in column 3", expressions().columnStartsIn(IndexRange.byLength(3, 1)));
        filters.run("ends in column 1", expressions().columnEndsIn(IndexRange.byLength(1, 1)));
        filters.run("index 3", expressions().indexIn(3, 1));
        filters.run("index 4", expressions().indexIn(4, 1));
        filters.run("section", expressions().sourceSectionEquals(lab.addition().getSourceSection()));

        var nearest = NearestSectionFilter.newBuilder(3, 1).tagIs(StatementTag.class).build();
        lab.runWith("nearest to line 3", filters.program,
                lab.instrumenter.attachExecutionEventFactory(nearest, any().build(), lab.entries()));
        lab.instrumenter.attachLoadSourceSectionListener(
                nearest, SourceSectionFilter.ANY, event -> lab.note(Tracer.name(event.getNode())), true);
        lab.report("loaded nearest to line 3");
    }

    static void sources(Lab lab) {
        lab.parse(Lab.source("library", "f{1} g{2}").mimeType(Tiny.LIBRARY));
        lab.parse(Lab.source("hidden", "h{3}").internal(true));
        Filters filters = new Filters(lab, "f(); g(); h()");
        SourceSection main = lab.lastProgram.getSourceSection();
        filters.run("all", expressions());
        filters.run("source", expressions().sourceIs(main.getSource()));
        filters.run("predicate", expressions().sourceIs(source -> source.getName().equals("hidden")));
        filters.run("MIME type", expressions().mimeTypeIs(Tiny.LIBRARY));
        filters.run("not internal", expressions().includeInternal(false));
        filters.run("root name", expressions().rootNameIs("g"::equals));
        filters.run("root section", expressions().rootSourceSectionEquals(main));
        filters.run("this language", expressionsOf(Tiny.ID));
        filters.run("other language", expressionsOf(Bystander.ID));
    }
}
