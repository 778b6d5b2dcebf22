//! `removeTransformer`.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play};
use jvm_conform_case::prelude::*;

fn removal(jvm: &Jvm, scenario: &str) -> Outcome<Run> {
    play(jvm, &format!("transformers.Removal.{scenario}"), NO_ARGUMENTS)
}

/// A transformer that is added twice is called twice. Each removal takes the latest instance, and
/// says whether there was one. No agent can remove another's. Removing an agent's last transformer
/// of one kind leaves the other kind and other agents at work.
#[jvm_test(
    agents = [keeper(), keeper()],
    covers = ["Instrumentation.removeTransformer", "Instrumentation.addTransformer"],
)]
fn latest_instance_goes_first(jvm: Jvm) -> Outcome {
    let run = removal(&jvm, "duplicates")?;
    // A pair of values is for the incapable and the capable kind of transformer.
    jvm.snapshot(run.fact_table([
        "unknown removed",
        "removed by another agent",
        "all",
        "first removal found",
        "first removal",
        "second removal found",
        "second removal",
        "third removal found",
        "third removal",
        "last removal found",
        "last removal",
        "added again",
        "without the incapable",
        "without the capable",
        "without either",
    ]))
}

/// The instance that was added last is removed, also if the other is of the other kind.
#[jvm_test(agents = [keeper(), keeper()], covers = ["Instrumentation.removeTransformer"])]
fn latest_instance_goes_whatever_its_kind(jvm: Jvm) -> Outcome {
    removal(&jvm, "addedAsBothKinds")?.check_facts(&[
        ("load", "trail [x], calls [x] | trail [x], calls [x]"),
        ("added last as incapable", "trail [x], calls [x]"),
        ("added last as capable", "trail [x], calls []"),
    ])
}

/// A transformer may remove itself and others, and add one. The rest of the chain still runs, and
/// the next class meets the new set.
#[jvm_test(
    agents = [keeper(), keeper()],
    covers = ["Instrumentation.removeTransformer", "Instrumentation.addTransformer"],
)]
fn transformer_may_change_the_chain(jvm: Jvm) -> Outcome {
    let run = removal(&jvm, "fromWithin")?;
    // Whether the newcomer sees the class at hand is left open.
    let during: Vec<String> = run.facts("during")?;
    jvm.observe("trails while the chain changes", during.join(" "));
    check_eq!(
        during.iter().map(|trail| trail.trim_end_matches('d')).collect::<Vec<_>>(),
        ["abc"; 2]
    );
    run.check_facts(&[("removed", "true | true"), ("afterwards", "cd | cd")])
}
