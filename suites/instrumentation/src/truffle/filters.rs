//! Which nodes a filter selects. The traces here list only entries.

use super::scenario::{Scenario, scenarios};
use jvm_conform_case::prelude::*;

#[track_caller]
fn check_selections(scenario: &Scenario, result: i32, selections: &[(&str, &str)]) -> Outcome {
    for (filter, nodes) in selections {
        scenario.ran(filter, result, nodes)?;
    }
    Ok(())
}

/// A filter selects nodes by tag, by position and by source. The arguments of one condition are
/// alternatives, and all conditions must hold.
#[jvm_test(
    requires = "truffle",
    covers = [
        "SourceSectionFilter.newBuilder",
        "SourceFilter.newBuilder",
        "NearestSectionFilter.newBuilder",
        "Instrumenter.queryTags",
    ],
)]
fn filter_selects_exactly_its_nodes(jvm: Jvm) -> Outcome {
    let [tags, positions, sources] =
        scenarios(&jvm, ["Filters.tags", "Filters.positions", "Filters.sources"])?;
    let by_tag = [
        ("roots", "main f"),
        ("statements", "1+f(); 2;"),
        ("expressions", "1+f() 1 f() 2"),
        ("calls or additions", "1+f() f()"),
        ("expressions and calls", "f()"),
        ("calls and additions", ""),
        ("neither expressions nor roots", "1+f(); 2;"),
        ("not provided", ""),
    ];
    check_selections(&tags, 3, &by_tag)?;
    check_eq!(tags.fact::<String>("tags of the addition")?, "AdditionTag ExpressionTag");
    check_eq!(tags.fact::<usize>("tags of the root node")?, 0);

    let by_position = [
        ("line 2", "2+3 2 3"),
        ("line 3", ""),
        ("lines 2 to 4", "2+3 2 3 4"),
        ("not lines 2 to 4", "1 5"),
        ("starts in column 3", "3 4"),
        ("ends in column 1", "1 2 5"),
        ("index 3", "2+3 2"),
        ("section", "2+3"),
        ("nearest to line 3", "4;"),
    ];
    check_selections(&positions, 5, &by_position)?;
    // The API leaves open whether a section has the index just after its last character.
    jvm.observe("nodes at the plus of 2+3", positions.events("index 4")?.join(" "));
    positions.saw("loaded nearest to line 3", "4;")?;

    let by_source = [
        ("all", "f() 1 g() 2 h() 3"),
        ("source", "f() g() h()"),
        ("predicate", "3"),
        ("MIME type", "1 2"),
        ("not internal", "f() 1 g() 2 h()"),
        ("root name", "2"),
        ("root section", "f() g() h()"),
        ("this language", "f() 1 g() 2 h() 3"),
        ("other language", ""),
    ];
    check_selections(&sources, 3, &by_source)
}
