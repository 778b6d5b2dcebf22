//! The errors that many functions share, tried on all of them from one table.
//!
//! The specification recommends these answers rather than demands them. Each call has one fault,
//! and is otherwise as valid as the phase allows.

pub(crate) mod answers;
mod arguments;
mod context;
mod fixture;
mod missing_capabilities;
mod table;
mod words;
mod wrong_arguments;

use crate::capabilities::take_all;
use answers::Answers;
use fixture::Fixture;
use jvm_conform_case::agent::{Capabilities, Phase};
use jvm_conform_case::prelude::*;
use table::{Row, TABLE};

/// The functions of this release that work in the live phase.
fn live_rows(vm: &Vm) -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(|row| row.exists_in(vm.release()) && row.phases.contains(&Phase::Live))
}

/// For `covers`.
fn names_where(is_tried: impl Fn(&Row) -> bool) -> Vec<&'static str> {
    TABLE.iter().filter(|row| is_tried(row)).map(|row| row.name).collect()
}

/// Leaves the environment with just these capabilities. False if the JVM does not offer them.
fn hold_only(vm: &Vm, wanted: Capabilities) -> Outcome<bool> {
    vm.relinquish_capabilities(vm.get_capabilities()? - wanted)?;
    let is_offered = wanted - vm.get_potential_capabilities()? == Capabilities::default();
    if is_offered {
        vm.add_capabilities(wanted)?;
    }
    Ok(is_offered)
}

/// Makes the calls where the frame at depth 1 is `Subject.hold`, and judges their answers.
fn judge_calls(
    vm: &Vm,
    fixture: Fixture,
    calls: impl Fn(&Vm, &Fixture, &mut Answers) -> Outcome + Send + Sync + 'static,
) -> Outcome {
    let results = vm.at_checkpoints(move |vm| {
        let mut answers = Answers::default();
        calls(vm, &fixture, &mut answers).map(|()| answers)
    });
    vm.run("enter", ())?;
    results.only()?.verdict()
}
