//! The state of a thread, and of the monitors that it enters and leaves.

use jvm_conform_case::agent::{MonitorUsage, ThreadState as S};
use jvm_conform_case::prelude::*;
use jvm_conform_races::{DEPTH, Operation, Race, Round};

fn check_state(vm: &Vm, round: &Round) -> Outcome {
    let states = [vm.get_thread_state(&round.thread)?, vm.get_thread_state(&round.thread)?];
    let is_alive = round.has_lived_throughout()?;
    for state in states {
        check!(state.is_legal(), "the bits of {state:?} do not go together");
        check!(state.contains(S::ALIVE) || !is_alive, "a running thread's state is {state:?}");
    }
    let ages = states.map(|state| (state & (S::ALIVE | S::TERMINATED)).bits());
    check!(ages.is_sorted(), "a thread's life went backwards, through {states:?}");
    Ok(())
}

fn check_usage(usage: &MonitorUsage) -> Outcome {
    check_within!(
        usage.entry_count,
        0..=1,
        "the entry count of a monitor that nobody enters twice"
    );
    check!(
        usage.owner.is_some() || usage.entry_count == 0,
        "a monitor is entered but has no owner"
    );
    for list in [&usage.waiters, &usage.notify_waiters] {
        for (index, thread) in list.iter().enumerate() {
            check!(!list[..index].contains(thread), "a thread waits twice for one monitor");
        }
    }
    Ok(())
}

/// Each state of a thread or a monitor is one that it can have, and that it had at some moment. A
/// thread keeps its storage while it lives, and inherits none.
#[jvm_test(
    capabilities = [can_get_monitor_info, can_get_owned_monitor_info, can_get_current_contended_monitor],
    each(race = Operation::STATES.races()),
    covers = ["GetThreadState", "GetObjectMonitorUsage", "GetOwnedMonitorInfo", "GetCurrentContendedMonitor", "SetThreadLocalStorage"],
)]
fn state_is_one_that_was_true(vm: &Vm, race: Race) -> Outcome {
    let own: Object = vm.get("OWN")?;
    let contested = Object::find_class("races/Steps")?.method("contested")?;
    let mut stored: Option<(Thread, usize)> = None;
    race.run(vm, |round| {
        check_state(vm, round)?;
        if let Some(found) = round.if_alive(vm.get_thread_local_storage(&round.thread))? {
            let own = stored.as_ref().filter(|(thread, _)| *thread == round.thread);
            let is_lost = found == 0 && !round.has_lived_throughout()?;
            check!(found == own.map_or(0, |it| it.1) || is_lost, "its storage holds {found}");
            let value = round.number as usize + 1;
            if round.if_alive(vm.set_thread_local_storage(&round.thread, value))?.is_some() {
                stored = Some((round.thread.clone(), value));
            }
        }
        match round.number % 4 {
            0 => check_usage(&vm.get_object_monitor_usage(&contested.call::<Object>(())?)?)?,
            1 => {
                let usage = vm.get_object_monitor_usage(&own)?;
                check_usage(&usage)?;
                let waiting = usage.waiters.len() + usage.notify_waiters.len();
                let is_awaited = waiting > usize::from(usage.owner.is_none());
                check!(!is_awaited, "{waiting} threads wait for a monitor that one thread uses");
            }
            2 => {
                let owned = round.if_alive(vm.get_owned_monitor_info(&round.thread))?;
                let listed = owned.iter().flatten().filter(|monitor| **monitor == own).count();
                check_within!(listed, 0..=1, "how often one monitor is listed as owned");
            }
            _ => _ = round.if_alive(vm.get_current_contended_monitor(&round.thread))?,
        }
        Ok(())
    })
}

/// A suspended thread owns a monitor just if its stack is inside the block that enters it.
#[jvm_test(
    capabilities = [can_suspend, can_get_owned_monitor_stack_depth_info],
    assumes = [NoObsoleteMethods],
    each(race = Operation::STATES.until(50).races()),
    covers = ["GetOwnedMonitorStackDepthInfo"],
)]
fn monitors_agree_with_the_stack(vm: &Vm, race: Race) -> Outcome {
    let own: Object = vm.get("OWN")?;
    race.run(vm, |round| {
        round.while_suspended(|| {
            let path = round.path(&vm.get_stack_trace(&round.thread, 0, DEPTH)?)?;
            let mut owned = vm.get_owned_monitor_stack_depth_info(&round.thread)?;
            owned.retain(|entry| entry.monitor == own);
            let depths = Vec::from_iter(owned.iter().map(|entry| entry.stack_depth));
            let guarded = path.depth_of("guarded");
            // With no callee, it may be on either side of the block's edge.
            if guarded.is_none() || path.depth_of("inner").is_some() {
                check_eq!(
                    depths,
                    Vec::from_iter(guarded),
                    "the depths at which it owns its monitor"
                );
            }
            Ok(())
        })?;
        Ok(())
    })
}
