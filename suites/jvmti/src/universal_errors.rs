//! The errors that many functions share, tried on all of them from one table.
//!
//! The specification recommends these answers and does not demand them, so they are observed. Each
//! such call has one fault, and is otherwise as valid as the phase allows. What is checked is that
//! the same call without the fault is accepted.

pub(crate) mod answers;
mod context;
mod fixture;
mod missing_capabilities;
mod recovery;
mod wrong_arguments;

use crate::capabilities::take_all;
use crate::support::functions::{Row, TABLE};
use answers::{REQUIRED_ERRORS, code_of};
use fixture::Fixture;
use jvm_conform_case::agent::{Capabilities, Phase};
use jvm_conform_case::prelude::*;
use std::sync::Arc;

/// The functions of this release that work in the live phase.
fn live_rows(vm: &Vm) -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(|row| row.exists_in(vm.release()) && row.is_live())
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

/// Makes the calls where the frame at depth 1 is `Subject.hold`.
fn in_hold(
    vm: &Vm,
    fixture: &Arc<Fixture>,
    calls: impl Fn(&Vm, &Fixture) -> Outcome + Send + Sync + 'static,
) -> Outcome {
    let fixture = Arc::clone(fixture);
    let results = vm.at_checkpoints(move |vm| Ok(calls(vm, &fixture)));
    vm.run("enter", ())?;
    results.only()?
}

/// A valid call of these would use up the fixture, or needs more than it has. Their own topics
/// make such calls.
const WITHOUT_VALID_CALL: [&str; 8] = [
    "StopThread",
    "RunAgentThread",
    "SuspendAllVirtualThreads",
    "ResumeAllVirtualThreads",
    "DestroyRawMonitor",
    "AddToBootstrapClassLoaderSearch",
    "AddToSystemClassLoaderSearch",
    "DisposeEnvironment",
];

/// Calls each function without a fault, holding just the capabilities that it needs. None may blame
/// the agent. This comes before the faulty calls, after which a JVM promises nothing.
fn check_valid_calls(
    vm: &Vm,
    fixture: &Arc<Fixture>,
    is_selected: impl Fn(&Row) -> bool + Send + Sync + 'static,
) -> Outcome {
    let held = vm.get_capabilities()?;
    in_hold(vm, fixture, move |vm, fixture| {
        let rows =
            live_rows(vm).filter(|row| is_selected(row) && !WITHOUT_VALID_CALL.contains(&row.name));
        Findings::of(rows, |row| {
            if hold_only(vm, Capabilities::named(row.capabilities())?)? {
                let code = code_of(fixture.call(**vm, row, |_| None))?;
                let is_accepted = code == Code::NONE || REQUIRED_ERRORS.contains(&code);
                check!(is_accepted, "a valid call of {} returned {code:?}", row.name);
            }
            Ok(())
        })
    })?;
    // A JVM need not offer again what it grants only at its start. HotSpot does.
    let lost = held - vm.get_potential_capabilities()?;
    vm.observe("relinquished for good", format_args!("{lost:?}"));
    let is_whole = lost == Capabilities::default();
    check!(is_whole || !vm.is_hotspot()?, "relinquished capabilities are no longer on offer");
    hold_only(vm, held - lost).map(drop)
}
