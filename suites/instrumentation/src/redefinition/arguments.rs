//! Calls that are refused whatever their bytes are.

use crate::agent_kit::JAVA_AGENTS;
use crate::class_files::{Route, Versions};
use jvm_conform_case::prelude::*;

/// Each call is a route and a batch, with its outcome and the word that runs afterwards.
fn check_calls(jvm: &Jvm, calls: Vec<(String, String)>) -> Outcome<Run> {
    let versions = Versions::of(jvm, &["ChangeArguments$Target"], &["omega"])?;
    let run = versions
        .jvm
        .flags("-Xint")
        .args(calls.iter().map(|(call, _)| call).collect::<Vec<_>>())
        .run()?;
    run.check_facts(&calls)?;
    Ok(run)
}

/// A null batch or element throws `NullPointerException`, and a primitive or an array class
/// `UnmodifiableClassException`; the valid class before it stays as it was. An empty batch does
/// nothing.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "ChangeArguments",
    agents = ["agents.Keeper"],
    each(route = Route::BOTH),
)]
fn invalid_batches_change_nothing(jvm: Jvm, route: Route) -> Outcome {
    let outcomes = [
        ("empty", "accepted alpha"),
        ("null", "NullPointerException alpha"),
        ("null-element", "NullPointerException alpha"),
        ("primitive", "UnmodifiableClassException alpha"),
        ("void", "UnmodifiableClassException alpha"),
        ("primitive-array", "UnmodifiableClassException alpha"),
        ("array", "UnmodifiableClassException alpha"),
        ("valid", "accepted omega"),
    ];
    let calls = outcomes.map(|(batch, outcome)| (format!("{route:?} {batch}"), outcome.into()));
    check_calls(&jvm, calls.into()).map(drop)
}

/// An agent whose manifest asks only for the other route gets `UnsupportedOperationException`,
/// and can still use the one that it asked for.
#[jvm_test(
    requires = JAVA_AGENTS,
    assumes = [NoOtherTransformer],
    guest = "ChangeArguments",
    each(route = Route::BOTH),
    covers = [
        "Instrumentation.isRedefineClassesSupported",
        "Instrumentation.isRetransformClassesSupported",
    ],
)]
fn route_needs_its_own_capability(jvm: Jvm, route: Route) -> Outcome {
    let other = Route::BOTH[1 - route as usize];
    let agent = JavaAgent::new("agents.Keeper").attribute(&format!("Can-{other:?}-Classes"), true);
    let calls = vec![
        (format!("{route:?} valid"), "UnsupportedOperationException alpha".into()),
        (format!("{other:?} valid"), "accepted omega".into()),
    ];
    let run = check_calls(&jvm.agent(agent), calls)?;
    check_eq!(run.fact::<bool>(&format!("{route:?} is supported"))?, false);
    check_eq!(run.fact::<bool>(&format!("{other:?} is supported"))?, true);
    Ok(())
}
