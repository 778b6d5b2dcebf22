//! What the cases about Java agents share. The guests' half is the package `agents`.

mod jar;
mod starts;

pub use jar::{Jar, class_file};
pub use starts::{Flaw, OPTIONS, SIGNATURES, check_options, check_signatures};

use jvm_conform_case::Words;
use jvm_conform_case::prelude::*;

pub const KEEPER: &str = "agents.Keeper";
pub const REDEFINE: &str = "Can-Redefine-Classes";
pub const RETRANSFORM: &str = "Can-Retransform-Classes";
pub const SET_PREFIX: &str = "Can-Set-Native-Method-Prefix";

/// Adds so many agents that may do everything. The guest has them from `Keeper.agent`.
pub fn with_keepers(jvm: &Jvm, count: usize) -> Jvm {
    let able = |agent: JavaAgent, ability| agent.attribute(ability, true);
    let keeper = [REDEFINE, RETRANSFORM, SET_PREFIX].into_iter().fold(JavaAgent::new(KEEPER), able);
    (0..count).fold(jvm.clone(), |jvm, _| jvm.agent(keeper.clone()))
}

pub fn with_guest(jvm: &Jvm, class: &str) -> Jvm {
    jvm.with(|setup| setup.guest = Some(class.into()))
}

/// Runs the JVM without its compilers, which would nearly double the cost of so short a launch.
pub fn launch(jvm: &Jvm) -> Outcome<Run> {
    jvm.with(|setup| setup.flags.insert(0, "-Xint".into())).run()
}

/// Runs a static method of a guest, given by its full name, with these arguments.
pub fn play(jvm: &Jvm, method: &str, arguments: impl Words) -> Outcome<Run> {
    launch(&with_guest(jvm, "agents.Scenario").args(method).args(arguments))
}

/// For a method of [`play`] that takes no arguments.
pub const NO_ARGUMENTS: [&str; 0] = [];

/// Each key was reported exactly with these values, where ` | ` parts one report from the next.
#[track_caller]
pub fn check_facts(run: &Run, expected: &[(&str, &str)]) -> Outcome {
    for (key, values) in expected {
        check_eq!(run.facts::<String>(key)?.join(" | "), *values, "`{key}`");
    }
    Ok(())
}

/// A failure to start, in which the program never ran. Gives the launch.
pub fn check_aborts(jvm: &Jvm) -> Outcome<Run> {
    let jvm = with_guest(jvm, "premain.Echo").exit(Exit::Nonzero);
    let run = launch(&jvm.with(|setup| setup.may_abort = true))?;
    check_facts(&run, &[("step", "")])?;
    Ok(run)
}
