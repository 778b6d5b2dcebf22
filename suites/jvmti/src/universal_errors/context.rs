//! Calls in the wrong phase, from an unattached thread, and on a disposed environment.

use super::arguments::{Argument, Substitute};
use super::*;
use std::sync::atomic::{AtomicBool, Ordering};

fn try_phase(vm: &Vm, phase: Phase) -> Outcome {
    let (fixture, mut answers) = (Fixture::default(), Answers::default());
    for row in TABLE.iter().filter(|row| row.exists_in(vm.release())) {
        let call = format!("{} in the phase {phase:?}", row.name);
        if !row.phases.contains(&phase) {
            answers.expect(call, fixture.call(**vm, row, |_| None)?, Code::WRONG_PHASE);
        } else if !matches!(phase, Phase::Live | Phase::Dead) && row.name != "DisposeEnvironment" {
            // Null pointers keep the call from having an effect.
            let blank = |index| match row.arguments[index] {
                Argument::Int(_) => None,
                _ => Some(Substitute::Null),
            };
            answers.expect_other_than(call, fixture.call(**vm, row, blank)?, Code::WRONG_PHASE);
        }
    }
    vm.report("tried", format_args!("{phase:?}"));
    answers.verdict()
}

/// Tries the phase at the first such event that comes in it.
fn try_at<E: Event>(vm: Vm, watcher: Jvmti, phase: Phase) -> Outcome {
    let is_done = AtomicBool::new(false);
    watcher.on(move |env, _: E| {
        if env.get_phase()? == phase && !is_done.swap(true, Ordering::Relaxed) {
            try_phase(&vm, phase).map_err(|failure| agent::Error::Usage(failure.message))?;
        }
        Ok(())
    })?;
    Ok(watcher.enable::<E>(None)?)
}

fn try_each_phase(vm: &Vm) -> Outcome {
    let (vm, watcher) = (*vm, Jvmti::new()?);
    // With an early start, the two environments could be in different phases.
    let early = Capabilities::named(["can_generate_early_vmstart"])?;
    vm.add_capabilities(vm.get_potential_capabilities()? - early)?;
    try_at::<DynamicCodeGenerated>(vm, watcher, Phase::Primordial)?;
    try_at::<VMStart>(vm, watcher, Phase::Start)?;
    try_at::<VMInit>(vm, watcher, Phase::Live)?;
    vm.at_unload(move || try_phase(&vm, Phase::Dead));
    try_phase(&vm, Phase::OnLoad)
}

/// A function gives `WRONG_PHASE` in each phase that the specification does not list for it, and
/// in no other phase before the live one.
#[jvm_test(on_load = try_each_phase, covers = [names_where(|row| !row.phases.contains(&Phase::Dead))])]
fn functions_keep_to_their_phases(jvm: Jvm) -> Outcome {
    let mut tried: Vec<String> = jvm.run()?.facts("tried")?;
    // Only a JVM that generates code that early gives the agent a turn in the primordial phase.
    if !jvm.has("vm.hotspot") && !tried.iter().any(|phase| phase == "Primordial") {
        tried.insert(1, "Primordial".into());
    }
    check_eq!(tried, ["OnLoad", "Primordial", "Start", "Live", "Dead"], "the phases tried");
    Ok(())
}

fn is_live(row: &Row) -> bool {
    row.phases.contains(&Phase::Live)
}

/// A JVM need not look at the caller. For a few functions HotSpot does not, and may crash.
fn checks_its_caller(row: &Row) -> bool {
    const UNCHECKED: [&str; 4] = ["Allocate", "Deallocate", "GetTime", "GetTimerInfo"];
    is_live(row)
        && !UNCHECKED.contains(&row.name)
        && !row.name.contains("RawMonitor")
        && !row.name.ends_with("EnvironmentLocalStorage")
}

/// A thread that is not attached to the JVM gets `UNATTACHED_THREAD`. Only HotSpot is known to
/// make that safe to ask.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(checks_its_caller)],
)]
fn unattached_threads_are_refused(vm: &Vm) -> Outcome {
    let fixture = Fixture::new(vm)?;
    let calls = || {
        let mut answers = Answers::default();
        for row in live_rows(vm).filter(|row| checks_its_caller(row)) {
            answers.expect(row.name, fixture.call(**vm, row, |_| None)?, Code::UNATTACHED_THREAD);
        }
        answers.verdict()
    };
    let outcome = std::thread::scope(|scope| scope.spawn(calls).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A handler whose environment is disposed while it runs gets `INVALID_ENVIRONMENT` from then on.
/// HotSpot keeps the environment's memory until the handler returns, which makes that safe to ask.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(is_live)],
)]
fn disposed_environments_are_refused(vm: &Vm) -> Outcome {
    let (fixture, vm) = (Fixture::new(vm)?, *vm);
    let trigger = vm.method("loadLate")?;
    let calls = move || {
        // SAFETY: the environment is used again only within the handler.
        unsafe { vm.dispose_environment() }?;
        let mut answers = Answers::default();
        for row in live_rows(&vm) {
            answers.expect(row.name, fixture.call(*vm, row, |_| None)?, Code::INVALID_ENVIRONMENT);
        }
        answers.verdict()
    };
    let verdicts = vm.listen(move |_, _: ClassPrepare| Ok(Some(calls())))?;
    vm.enable::<ClassPrepare>(Some(&vm.get("CURRENT")?))?;
    trigger.call::<()>(())?;
    verdicts.only()?
}
