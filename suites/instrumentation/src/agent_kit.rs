//! What the cases about Java agents share. The guests' half is the package `agents`.

mod jar;
mod needs;
mod starts;

pub use jar::{Specimens, class_file, execute_jar};
pub use needs::{JAVA_AGENTS, require_abilities, require_agents};
pub use starts::{Flaw, OPTIONS, SIGNATURES, check_options, check_signatures, observe_inheritance};

use jvm_conform_case::Words;
use jvm_conform_case::prelude::*;

pub const ECHO: &str = "premain.Echo";
pub const KEEPER: &str = "agents.Keeper";
pub const REDEFINE: &str = "Can-Redefine-Classes";
pub const RETRANSFORM: &str = "Can-Retransform-Classes";
pub const SET_PREFIX: &str = "Can-Set-Native-Method-Prefix";

/// An agent that may do everything. The guest has it from `Keeper.agent`.
pub fn keeper() -> JavaAgent {
    let able = |agent: JavaAgent, ability| agent.attribute(ability, true);
    [REDEFINE, RETRANSFORM, SET_PREFIX].into_iter().fold(JavaAgent::new(KEEPER), able)
}

pub fn with_guest(jvm: &Jvm, class: &str) -> Jvm {
    jvm.with(|setup| setup.guest = Some(class.into()))
}

/// Runs the JVM without its compilers, which would nearly double the cost of so short a launch.
pub fn launch(jvm: &Jvm) -> Outcome<Run> {
    jvm.with(require_agents).with(|setup| setup.flags.insert(0, "-Xint".into())).run()
}

/// Runs a static method of a guest, given by its full name, with these arguments.
pub fn play(jvm: &Jvm, method: &str, arguments: impl Words) -> Outcome<Run> {
    launch(&with_guest(jvm, "agents.Scenario").args(method).args(arguments))
}

/// For a method of [`play`] that takes no arguments.
pub const NO_ARGUMENTS: [&str; 0] = [];

/// With `flawed` the JVM aborts before the program, and with its `sound` twin the program runs. So
/// it is the flaw that was refused. Gives the launch that aborted.
pub fn check_aborts(flawed: &Jvm, sound: &Jvm) -> Outcome<Run> {
    let steps: Vec<String> = launch(&with_guest(sound, ECHO))?.facts("step")?;
    let has_run = matches!(&steps[..], [.., agent, last] if agent == "agent" && last == "program");
    check!(has_run, "without the flaw, the steps are [{}]", steps.join(", "));
    let run = launch(&with_guest(flawed, ECHO).exit(Exit::NonzeroOrAbort))?;
    check_eq!(run.facts::<String>("step")?, [""; 0], "the steps with the flaw");
    Ok(run)
}
