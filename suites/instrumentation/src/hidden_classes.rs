//! Hidden classes and lambdas.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play};
use jvm_conform_case::prelude::*;

const REFUSED: &str = "UnmodifiableClassException";

fn hidden(jvm: &Jvm, scenario: &str) -> Outcome<Run> {
    play(jvm, &format!("hidden_classes.{scenario}"), NO_ARGUMENTS)
}

/// No agent can modify a hidden class, at its definition or later, although the same bytes are
/// transformed when they define an ordinary class. Hidden classes and their arrays are among the
/// loaded classes, but no loader has initiated them.
#[jvm_test(
    requires = "jdk >= 15",
    agents = [keeper()],
    covers = [
        "Instrumentation.isModifiableClass",
        "Instrumentation.getAllLoadedClasses",
        "Instrumentation.getInitiatedClasses",
        "ClassFileTransformer.transform",
    ],
)]
fn hidden_class_is_listed_but_not_modifiable(jvm: Jvm) -> Outcome {
    let run = hidden(&jvm, "Hidden.modifyAndList")?;
    // Three values are for a weak class, a strong one and a nestmate.
    jvm.snapshot(run.fact_table([
        "ordinary",
        "modifiable",
        "retransformed",
        "redefined",
        "trail",
        "class loaded",
        "array loaded",
        "class initiated",
        "array initiated",
    ]))
}

/// After the class that has their bodies is retransformed, lambdas and method references run the
/// new code, whether they were made before or after.
#[jvm_test(agents = [keeper()], covers = ["Instrumentation.retransformClasses"])]
fn lambdas_follow_their_host(jvm: Jvm) -> Outcome {
    let changed = "trail:A trail:A | trail:AB trail:AB";
    hidden(&jvm, "Lambdas.retransformHost")?.check_facts(&[
        ("before", "trail: trail:"),
        ("old objects", changed),
        ("new objects", changed),
    ])
}

/// The class of a lambda is among the loaded classes, and can be retransformed just if it is said
/// to be modifiable. The lambda works either way.
#[jvm_test(
    agents = [keeper()],
    covers = ["Instrumentation.isModifiableClass", "Instrumentation.getAllLoadedClasses"],
)]
fn lambda_class_is_as_modifiable_as_it_claims(jvm: Jvm) -> Outcome {
    let run = hidden(&jvm, "Lambdas.retransformLambda")?;
    let modifiable: bool = run.fact("modifiable")?;
    jvm.observe("modifiable", modifiable);
    let outcome = if modifiable { "done" } else { REFUSED };
    run.check_facts(&[
        ("listed", "1"),
        ("retransformed", outcome),
        ("result", "trail:old trail:new"),
    ])
}
