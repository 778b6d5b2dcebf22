//! Generated histories of a family of classes: they are linked, changed, collected and used again.
//!
//! ```text
//! version of=Base1 features=annotations,lambdas constants=300
//! use route=Base.handle,Face.default
//! redefine versions=Base1,Face2
//! collect
//! use-all
//! ```
//!
//! A scenario becomes a plain Java program. `program/History.java` has the
//! model.

mod generate;
mod program;
mod versions;

use jvm_conform_case::Generator;
use jvm_conform_case::prelude::*;

const HISTORIES: Generator = Generator::new(generate::scenario)
    .configuring(|scenario, _| program::runnable(scenario).map(drop))
    .exporting(program::readable)
    .with_settings(|step| step.name == "version")
    .with_weight(5);

/// After any history of redefinitions, retransformations and collections, each link to a class gives
/// what a fresh copy of its current version gives. A change that is refused changes nothing.
#[jvm_test(
    agents = ["Main"],
    generator = HISTORIES,
    assumes = [NoOtherTransformer, NoOtherRetransformation],
    timeout = 20,
    covers = ["Instrumentation.redefineClasses", "Instrumentation.retransformClasses"],
)]
fn class_histories(jvm: Jvm) -> Outcome {
    let run = jvm.program(&program::runnable(jvm.scenario()?)?)?.run()?;
    run.check_program()?;
    run.fact::<u32>("answers").map(drop)
}
