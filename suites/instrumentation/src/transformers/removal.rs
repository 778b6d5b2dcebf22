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
    let for_both_kinds =
        |key: &str, value: &str| run.check_facts(&[(key, &[value; 2].join(" | "))]);
    for_both_kinds("unknown removed", "false")?;
    for_both_kinds("removed by another agent", "false")?;
    for (step, found, left) in [
        ("all", None, "xyx"),
        ("first removal", Some("true"), "xy"),
        ("second removal", Some("true"), "y"),
        ("third removal", Some("false"), "y"),
        ("last removal", Some("true"), ""),
        ("added again", None, "y"),
    ] {
        for_both_kinds(step, &format!("trail [{left}], calls [{left}]"))?;
        found.map_or(Ok(()), |found| for_both_kinds(&format!("{step} found"), found))?;
    }
    run.check_facts(&[
        ("without the incapable", "trail [cB], calls [cB]"),
        ("without the capable", "trail [ac], calls [ac]"),
        ("without either", "trail [c], calls [c]"),
    ])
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
