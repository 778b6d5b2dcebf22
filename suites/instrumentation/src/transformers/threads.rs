//! Classes that several threads load at once.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play};
use jvm_conform_case::prelude::*;

/// Each of the guest's classes went once through both transformers, and kept its own bytes.
fn check_each_class_transformed(jvm: &Jvm, scenario: &str) -> Outcome {
    let run = play(jvm, &format!("transformers.Threads.{scenario}"), NO_ARGUMENTS)?;
    let trails: Vec<String> = run.facts("trail")?;
    check_eq!(trails.len(), 100);
    for (number, trail) in trails.iter().enumerate() {
        check_eq!(*trail, format!("{number}mA"), "the trail of class {number}");
    }
    Ok(())
}

/// A transformer sees every class, also while other threads are inside it for the same parallel
/// capable loader.
#[jvm_test(agents = [keeper()], covers = ["ClassFileTransformer.transform"])]
fn parallel_loads_are_all_transformed(jvm: Jvm) -> Outcome {
    check_each_class_transformed(&jvm, "meetInTheTransformer")
}

/// A transformer that stays misses no class while another thread adds and removes another.
#[jvm_test(
    agents = [keeper()],
    covers = ["Instrumentation.addTransformer", "Instrumentation.removeTransformer"],
)]
fn coming_and_going_disturbs_no_other(jvm: Jvm) -> Outcome {
    check_each_class_transformed(&jvm, "whileOthersComeAndGo")
}

/// A transformer sees every class that virtual threads load, also if it yields.
#[jvm_test(
    requires = "jdk >= 19",
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform"],
)]
fn loads_on_virtual_threads_are_all_transformed(jvm: Jvm) -> Outcome {
    check_each_class_transformed(&jvm.with(Setup::allow_virtual_threads), "onVirtualThreads")
}
