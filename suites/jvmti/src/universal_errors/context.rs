//! Calls in the wrong phase, from an unattached thread, and on a disposed environment.

use super::*;
use crate::support::functions::{Argument, Substitute};
use std::sync::atomic::{AtomicBool, Ordering};

fn try_phase(vm: &Vm, phase: Phase) -> Outcome {
    let fixture = Fixture::default();
    let (listed, others): (Vec<_>, Vec<_>) = (TABLE.iter())
        .filter(|row| row.exists_in(vm.release()))
        .partition(|row| row.phases.contains(&phase));
    let is_early = !matches!(phase, Phase::Live | Phase::Dead);
    let listed = listed.into_iter().filter(|row| is_early && row.name != "DisposeEnvironment");
    Findings::of(listed, |row| {
        // Null pointers keep the call from having an effect.
        let blank = |index| match row.arguments[index] {
            Argument::Int(_) => None,
            _ => Some(Substitute::Null),
        };
        let call = format!("{} with null in the phase {phase:?}", row.name);
        let answer = vm.at_own_risk(&call, || code_of(fixture.call(**vm, row, blank)));
        check!(answer.transpose()? != Some(Code::WRONG_PHASE), "{call} returned WRONG_PHASE");
        Ok(())
    })?;
    for row in others {
        let call = || fixture.call(**vm, row, |_| None);
        observe_err!(vm, call(), WRONG_PHASE, "{} in the phase {phase:?}", row.name);
    }
    vm.report("tried", format_args!("{phase:?}"));
    Ok(())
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

/// A function does not give `WRONG_PHASE` in an early phase that the specification lists for it.
/// Whether it does in each phase that is not listed is observed.
#[jvm_test(on_load = try_each_phase, covers = [names_where(|row| !row.phases.contains(&Phase::Dead))])]
fn functions_keep_to_their_phases(jvm: Jvm) -> Outcome {
    let mut tried: Vec<String> = jvm.run()?.facts("tried")?;
    // Only a JVM that generates code that early gives the agent a turn in the primordial phase.
    tried.retain(|phase| phase != "Primordial");
    check_eq!(tried, ["OnLoad", "Start", "Live", "Dead"], "the phases tried");
    Ok(())
}

/// A JVM need not look at the caller. For a few functions HotSpot does not, and may crash.
fn checks_its_caller(row: &Row) -> bool {
    const UNCHECKED: [&str; 4] = ["Allocate", "Deallocate", "GetTime", "GetTimerInfo"];
    row.is_live()
        && !UNCHECKED.contains(&row.name)
        && !row.name.contains("RawMonitor")
        && !row.name.ends_with("EnvironmentLocalStorage")
}

/// An attached thread's calls are accepted. Whether another gets `UNATTACHED_THREAD` is observed,
/// which only HotSpot is known to make safe to ask.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(checks_its_caller)],
)]
fn unattached_threads_are_observed(vm: &Vm) -> Outcome {
    let fixture = Arc::new(Fixture::new(vm)?);
    check_valid_calls(vm, &fixture, checks_its_caller)?;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for row in live_rows(vm).filter(|row| checks_its_caller(row)) {
                let call = || fixture.call(**vm, row, |_| None);
                observe_err!(vm, call(), UNATTACHED_THREAD, "{}", row.name);
            }
        });
    });
    Ok(())
}

/// An environment takes calls until it is disposed, which a handler may do. Whether the handler then
/// gets `INVALID_ENVIRONMENT` is observed. HotSpot keeps the environment's memory until the handler
/// returns, which makes that safe to ask.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(Row::is_live)],
)]
fn disposed_environments_are_observed(vm: &Vm) -> Outcome {
    let (fixture, vm) = (Arc::new(Fixture::new(vm)?), *vm);
    check_valid_calls(&vm, &fixture, Row::is_live)?;
    let trigger = vm.method("loadLate")?;
    let calls = move || -> Outcome {
        // SAFETY: the environment is used again only within the handler.
        unsafe { vm.dispose_environment() }?;
        for row in live_rows(&vm) {
            observe_err!(vm, fixture.call(*vm, row, |_| None), INVALID_ENVIRONMENT, "{}", row.name);
        }
        Ok(())
    };
    let verdicts = vm.listen(move |_, _: ClassPrepare| Ok(Some(calls())))?;
    vm.enable::<ClassPrepare>(Some(&vm.get("CURRENT")?))?;
    trigger.call::<()>(())?;
    verdicts.only()?
}
