//! The arguments of `transform`.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play};
use jvm_conform_case::prelude::*;

const LOADED: &str = "null";
const CHANGED: &str = "itself";

/// There was one call under the class's internal name, and all its arguments were right.
#[track_caller]
fn check_call(run: &Run, class: &str, being_redefined: &str) -> Outcome {
    let expected = [
        ("calls", "1"),
        ("right loader", "true"),
        ("right domain", "true"),
        ("right bytes", "true"),
        ("redefined", being_redefined),
    ];
    for (argument, value) in expected {
        run.check_facts(&[(&format!("{class}: {argument}"), value)])?;
    }
    Ok(())
}

/// Each new class is offered once, with its defining loader, its internal name, no class being
/// redefined, its protection domain and just the bytes that were given. Arrays are not offered.
#[jvm_test(
    assumes = [NoOtherTransformer],
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform"],
)]
fn describe_a_new_class(jvm: Jvm) -> Outcome {
    let run = play(&jvm, "transformers.Arguments.atLoad", NO_ARGUMENTS)?;
    for class in [
        "default domain",
        "part of an array",
        "direct buffer",
        "delegated twice",
        "boot class",
        "unnamed package",
        "accents",
        "surrogates",
        "proxy",
    ] {
        check_call(&run, class, LOADED)?;
    }
    run.check_facts(&[("calls for an array", "0")])
}

/// When a set of classes is retransformed or redefined, each call has its own class, with that
/// class's loader and protection domain. A redefinition offers just the bytes that were given.
#[jvm_test(
    assumes = [NoOtherTransformer],
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform"],
)]
fn describe_each_class_of_a_change(jvm: Jvm) -> Outcome {
    let run = play(&jvm, "transformers.Arguments.atChange", NO_ARGUMENTS)?;
    for change in ["retransformed", "redefined"] {
        for loader in ["own", "system", "boot"] {
            check_call(&run, &format!("{change}, {loader} loader"), CHANGED)?;
        }
    }
    Ok(())
}

/// A class whose loader does not name it is offered all the same, and has its name from then on.
#[jvm_test(agents = [keeper()], covers = ["ClassFileTransformer.transform"])]
fn class_defined_without_a_name_is_offered(jvm: Jvm) -> Outcome {
    let run = play(&jvm, "transformers.Arguments.withoutAName", NO_ARGUMENTS)?;
    run.check_facts(&[("right bytes", "true")])?;
    let name: String = run.fact("name")?;
    check!(["null", "agents/Specimen"].contains(&name.as_str()), "the name is {name:?}");
    jvm.observe("name", name);
    check_call(&run, "retransformed", CHANGED)
}

/// A class that is loaded to verify a retransformed one is a new class.
#[jvm_test(
    assumes = [NoOtherTransformer],
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform"],
)]
fn class_loaded_by_the_verifier_is_new(jvm: Jvm) -> Outcome {
    let run = play(&jvm, "transformers.Arguments.loadedByTheVerifier", NO_ARGUMENTS)?;
    check_call(&run, "retransformed", CHANGED)?;
    check_call(&run, "loaded", LOADED)
}

/// A transformer may define a class, even during a retransformation. Another agent's transformers,
/// which do not depend on that class, get it as a new one, and still get the first class as it is.
#[jvm_test(agents = [keeper(), keeper()], covers = ["ClassFileTransformer.transform"])]
fn class_loaded_by_a_transformer_is_new(jvm: Jvm) -> Outcome {
    let run = play(&jvm, "transformers.Arguments.loadedByATransformer", NO_ARGUMENTS)?;
    for (occasion, outer) in [("load", LOADED), ("retransformation", CHANGED)] {
        check_call(&run, &format!("outer at {occasion}"), outer)?;
        check_call(&run, &format!("inner at {occasion}"), LOADED)?;
    }
    run.check_facts(&[("trails", "A B | A B"), ("inner trail after its retransformation", "B")])
}
