//! Callbacks that change the JVM under the instruction which they interrupt.
//!
//! A JVM that keeps an address or a method's data across a callback goes wrong here each time, and
//! in a race only by luck.

mod meddler;
mod stage;

use crate::support::compiled::Proof;
use jvm_conform_case::prelude::*;
use meddler::Meddling;
use stage::Stage;

const WORK: &str = "events/Meddled$Work";

/// An interpreted program computes what it would without an agent, whichever of its events has a
/// callback that collects, redefines its class or reads its frames. Those hold the right values.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "events.Meddled",
    capabilities = [
        can_generate_field_access_events, can_generate_field_modification_events,
        can_generate_method_entry_events, can_generate_method_exit_events,
        can_generate_exception_events, can_generate_monitor_events, can_generate_breakpoint_events,
        can_generate_single_step_events, can_generate_vm_object_alloc_events,
    ],
    flags = ["-Xint"],
    each(meddling = [Collection, Redefinition, Inspection]),
    covers = ["ForceGarbageCollection", "RedefineClasses"],
)]
fn interpreted_code_is_unharmed(vm: &Vm, meddling: Meddling) -> Outcome {
    let stage = Stage::new(vm, meddling)?;
    let (work, cell) = (vm.nested("Work")?, vm.nested("Cell")?);
    for (class, name) in [(&work, "total"), (&work, "shared"), (&cell, "number"), (&cell, "next")] {
        vm.set_field_access_watch(class, class.field_id(name)?)?;
        vm.set_field_modification_watch(class, class.field_id(name)?)?;
    }
    vm.set_breakpoint(work.method("choose")?.id(), 0)?;
    let mut findings = Findings::default();
    let mut try_out = |method: &str, events: &[EventKind]| {
        findings.check(|| stage.under(events, || stage.play(method, events, 0)));
    };
    // A redefinition clears the breakpoint.
    try_out("run", &[stage.on::<Breakpoint>()?]);
    try_out("run", &[stage.on::<FieldAccess>()?]);
    try_out("run", &[stage.on::<FieldModification>()?]);
    try_out("run", &[stage.on::<MethodEntry>()?, stage.on::<MethodExit>()?]);
    try_out("run", &[stage.on::<Exception>()?, stage.on::<ExceptionCatch>()?]);
    try_out("await", &[stage.on::<MonitorWait>()?, stage.on::<MonitorWaited>()?]);
    try_out("run", &[stage.on::<SingleStep>()?]);
    try_out("run", &[stage.on::<VMObjectAlloc>()?]);
    stage.on_samples()?.inspect(|sampled| try_out("run", &[*sampled]));
    findings.verdict()
}

/// Compiled code computes what it would without an agent, whichever of the events that it sends
/// itself has a callback that collects, redefines its class or reads its frames.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "events.Meddled",
    capabilities = [can_generate_exception_events],
    flags = ["-XX:CompileCommand=quiet", format!("-XX:CompileCommand=dontinline,{WORK}.run")],
    each(meddling = [Collection, Redefinition, Inspection], tier = [WarmC2, WarmGraal, WarmJ9Jit]),
    covers = ["ForceGarbageCollection", "RedefineClasses"],
)]
fn compiled_code_is_unharmed(vm: &Vm, meddling: Meddling, tier: Tier) -> Outcome {
    let (stage, warm) = (Stage::new(vm, meddling)?, vm.method("warm")?);
    // The first meddling may discard the code, so each event is the first once.
    let begin_at_each = |events: &[EventKind]| {
        stage.under(events, || {
            let mut to_pass = 0;
            loop {
                tier.rehearse(vm, &[&format!("{WORK}.run")], || Ok(warm.call(())?))?;
                if !stage.play("run", events, to_pass)? {
                    return Ok(to_pass > 0);
                }
                to_pass += 1;
            }
        })
    };
    let mut findings = Findings::default();
    findings.check(|| begin_at_each(&[stage.on::<Exception>()?, stage.on::<ExceptionCatch>()?]));
    findings.check(|| stage.on_samples()?.map_or(Ok(()), |sampled| begin_at_each(&[sampled])));
    findings.verdict()
}
