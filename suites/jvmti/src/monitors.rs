//! Java monitors as a thread sees them: those that it owns, and the one that it contends for.

mod usage;

use crate::support::actor::{Actor, Pose, Wakeup, check_members, new_lock, unstarted_thread};
use crate::support::compiled::Proof;
use jvm_conform_case::agent::{EnteredMonitor, MonitorStackDepth};
use jvm_conform_case::prelude::*;

/// An actor that poses inside the frames of one of the guest's scripts.
fn holder(vm: &Vm, kind: ThreadKind, script: &str, pose: Pose) -> Outcome<Actor> {
    let lock = new_lock()?;
    Actor::prepare(vm, pose, &lock, |task| unstarted_thread(kind, &vm.call(script, task)?))?.start()
}

/// A holder that is parked while the script's frames are in this tier.
fn parked_holder(vm: &Vm, kind: ThreadKind, tier: Tier, script: &str) -> Outcome<Actor> {
    tier.rehearse(vm, &["run"], || {
        Ok(vm.call::<Object>(script, None::<Object>)?.call("run", ())?)
    })?;
    if kind == ThreadKind::Platform {
        let actor = holder(vm, kind, script, Pose::Park)?;
        return tier.prove_frames(vm, &actor.thread, "run").map(|()| actor);
    }
    // The frames are compiled before they leave the carrier, and their code stays in use.
    let proof = vm.at_checkpoints(move |vm| Ok(prove_own_frames(vm, tier)));
    let actor = holder(vm, kind, script, Pose::CheckpointThenPark)?;
    proof.wait_for(1)?.remove(0)?;
    actor.state()?;
    tier.prove_code(vm, &["run"]).map(|()| actor)
}

fn prove_own_frames(vm: &Vm, tier: Tier) -> Outcome {
    tier.prove_frames(vm, &vm.get_current_thread()?, "run")
}

/// Keeps the guest's task and helpers out of its compiled frames.
fn not_inlined(tier: Tier) -> Vec<String> {
    let methods = ["threads/Actor.perform", "monitors/Uncompiled.*"];
    let flags = methods.map(|method| format!("-XX:CompileCommand=dontinline,{method}"));
    if tier.is_top() { flags.to_vec() } else { Vec::new() }
}

/// The depths of the frames of one of the guest's methods.
fn depths_of(vm: &Vm, thread: Option<&Thread>, method: &str) -> Outcome<Vec<i32>> {
    let (method, frames) = (vm.method(method)?.id(), vm.get_stack_trace(thread, 0, 100)?);
    Ok((0..).zip(frames).filter(|(_, frame)| frame.method == method).map(|(at, _)| at).collect())
}

fn monitors_of(entries: &[MonitorStackDepth]) -> Vec<Object> {
    entries.iter().map(|entry| entry.monitor.clone()).collect()
}

/// Both functions list just these monitors. Returns the depth of each.
fn check_owned(vm: &Vm, thread: Option<&Thread>, expected: &[Object]) -> Outcome<Vec<i32>> {
    let entries = vm.get_owned_monitor_stack_depth_info(thread)?;
    let mut with_depth = monitors_of(&entries);
    if !vm.is_hotspot()? {
        // Each frame that has locked a monitor may have an entry.
        with_depth.dedup();
    }
    check_members(&with_depth, expected, "monitors with a depth")?;
    check_members(&vm.get_owned_monitor_info(thread)?, expected, "owned monitors")?;
    let entry_of = |monitor: &Object| entries.iter().find(|entry| entry.monitor == *monitor);
    Ok(expected.iter().filter_map(entry_of).map(|entry| entry.stack_depth).collect())
}

fn check_nested(vm: &Vm, thread: Option<&Thread>) -> Outcome {
    let monitors = [vm.get("FIRST")?, vm.get("SECOND")?, vm.guest()?, vm.get("OUTER")?];
    let depths = check_owned(vm, thread, &monitors)?;
    let Some(&pair) = depths_of(vm, thread, "lockPair")?.first() else {
        fail!("the stack lacks the frame that locked")
    };
    check_eq!(depths, [pair, pair, pair + 1, pair + 3], "the monitors' depths");
    Ok(())
}

/// A thread owns the monitors of its open blocks and methods, each at the depth of the frame that
/// locked it, inlined or not. The thread itself and others get the same answer.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "monitors.Holder",
    capabilities = [can_get_owned_monitor_info, can_get_owned_monitor_stack_depth_info],
    flags = [not_inlined(tier)],
    each(kind = [Platform, Virtual], tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["GetOwnedMonitorInfo", "GetOwnedMonitorStackDepthInfo"],
)]
fn owned_monitors_have_their_frames(vm: &Vm, kind: ThreadKind, tier: Tier) -> Outcome {
    let actor = parked_holder(vm, kind, tier, "nested")?;
    check_nested(vm, Some(&actor.thread))?;
    check_owned(vm, None, &[])?;
    actor.finish()?;

    let own = vm.at_checkpoints(move |vm| {
        Ok(prove_own_frames(vm, tier).and_then(|()| check_nested(vm, None)))
    });
    holder(vm, kind, "nested", Pose::Checkpoint)?.join()?;
    own.only()??;

    let actor = parked_holder(vm, kind, tier, "reentered")?;
    let depth = check_owned(vm, Some(&actor.thread), &[vm.get("OUTER")?])?[0];
    let locking = depths_of(vm, Some(&actor.thread), "lockTwice")?;
    check!(locking.contains(&depth), "a monitor that {locking:?} locked has the depth {depth}");
    actor.finish()
}

/// A thread does not own the monitor that it waits on, is blocked on or has yet to regain, but
/// keeps its others meanwhile.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "monitors.Holder",
    capabilities = [
        can_get_owned_monitor_info, can_get_owned_monitor_stack_depth_info,
        can_get_current_contended_monitor,
    ],
    each(kind = [Platform, Virtual]),
    covers = ["GetOwnedMonitorInfo", "GetOwnedMonitorStackDepthInfo"],
)]
fn awaited_monitor_is_not_owned(vm: &Vm, kind: ThreadKind) -> Outcome {
    let (blocked, _entered) = Actor::blocked(vm, kind)?;
    await_contention(vm, &blocked, "on entry")?;
    check_owned(vm, Some(&blocked.thread), &[])?;
    let waiting = holder(vm, kind, "nested", Pose::Wait)?;
    waiting.state()?;
    check_nested(vm, Some(&waiting.thread))?;
    for wakeup in Wakeup::ALL {
        let (actor, _entered) = Actor::reentering(vm, kind, wakeup)?;
        await_contention(vm, &actor, &format!("once {wakeup:?}"))?;
        check_owned(vm, Some(&actor.thread), &[])?;
    }
    Ok(())
}

/// Monitors that JNI entered are owned until their last exit, and have no depth.
#[jvm_test(
    capabilities = [can_get_owned_monitor_info, can_get_owned_monitor_stack_depth_info],
    covers = ["GetOwnedMonitorInfo", "GetOwnedMonitorStackDepthInfo"],
)]
fn jni_monitors_have_no_depth(vm: &Vm) -> Outcome {
    let locks: Vec<Object> = (0..40).map(|_| new_lock()).collect::<Result<_, _>>()?;
    let again = EnteredMonitor::enter(&locks[0])?;
    let entered: Vec<_> = locks.iter().map(EnteredMonitor::enter).collect::<Result<_, _>>()?;
    check_eq!(check_owned(vm, None, &locks)?, [-1; 40], "the monitors' depths");
    drop(entered);
    check_eq!(check_owned(vm, None, &locks[..1])?, [-1], "the last monitor's depth");
    drop(again);
    check_owned(vm, None, &[]).map(drop)
}

/// Each function has a capability of its own, on which a JVM may base its optimisations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Query {
    Plain,
    WithDepth,
}

impl Parameter for Query {
    fn configure(self, setup: &mut Setup) {
        let (capability, function) = match self {
            Self::Plain => ("can_get_owned_monitor_info", "GetOwnedMonitorInfo"),
            Self::WithDepth => {
                ("can_get_owned_monitor_stack_depth_info", "GetOwnedMonitorStackDepthInfo")
            }
        };
        setup.add_capability(capability);
        setup.covers.push(function.into());
    }
}

/// A lock that escape analysis could remove is owned like any other: it is listed, is the same
/// object each time, and keeps out a thread that got hold of it through the agent.
#[jvm_test(
    guest = "monitors.Holder",
    flags = [not_inlined(tier)],
    each(query = [Plain, WithDepth], tier = [C2, Graal, J9Jit]),
)]
fn eliminated_locks_are_owned(vm: &Vm, query: Query, tier: Tier) -> Outcome {
    let actor = parked_holder(vm, vm.subjects(), tier, "unescaped")?;
    let owned = || match query {
        Query::Plain => vm.get_owned_monitor_info(&actor.thread),
        Query::WithDepth => Ok(monitors_of(&vm.get_owned_monitor_stack_depth_info(&actor.thread)?)),
    };
    let tokens = owned()?;
    let mut numbers: Vec<i32> =
        tokens.iter().map(|token| token.get("number")).collect::<Result<_, _>>()?;
    numbers.sort_unstable();
    check_eq!(numbers, [1, 2], "the list of owned tokens");
    check_members(&owned()?, &tokens, "tokens at the second query")?;
    let mut contenders = Vec::new();
    for token in &tokens {
        let contender = Actor::posing_at(vm, vm.subjects(), Pose::Block, token)?;
        check_eq!(contender.rounds()?, 0, "the number of entries into an owned monitor");
        contenders.push(contender);
    }
    actor.finish()?;
    contenders.iter().try_for_each(Actor::join)
}

/// A thread shows as blocked a moment before it contends.
fn await_contention(vm: &Vm, actor: &Actor, when: &str) -> Outcome {
    vm.wait_until(&format!("a blocked thread contends {when}"), || {
        Ok(vm.get_current_contended_monitor(&actor.thread)?.is_some())
    })
}

fn contended(vm: &Vm, actor: &Actor) -> Outcome<Option<Object>> {
    actor.steady(|| vm.get_current_contended_monitor(&actor.thread))
}

/// A thread contends for the monitor that it is blocked on or must regain after `Object.wait`,
/// and for none while it does anything else.
#[jvm_test(
    capabilities = [can_get_current_contended_monitor],
    each(kind = [Platform, Virtual]),
    covers = ["GetCurrentContendedMonitor"],
)]
fn blocked_thread_contends(vm: &Vm, kind: ThreadKind) -> Outcome {
    let (blocked, _entered) = Actor::blocked(vm, kind)?;
    await_contention(vm, &blocked, "on entry")?;
    check_eq!(contended(vm, &blocked)?, Some(blocked.lock.clone()));
    check_eq!(vm.get_current_contended_monitor(None)?, None);
    for wakeup in Wakeup::ALL {
        let (actor, _entered) = Actor::reentering(vm, kind, wakeup)?;
        await_contention(vm, &actor, &format!("once {wakeup:?}"))?;
        let monitor = contended(vm, &actor)?;
        check_eq!(monitor, Some(actor.lock), "the contended monitor once {wakeup:?}");
    }
    for pose in [Pose::Spin, Pose::Sleep, Pose::Park, Pose::Hold] {
        let actor = Actor::posing(vm, kind, pose)?;
        check_eq!(contended(vm, &actor)?, None, "the contended monitor in {pose:?}");
        actor.finish()?;
    }
    Ok(())
}

/// A thread that awaits notification does not yet try to regain the monitor.
#[jvm_test(capabilities = [can_get_current_contended_monitor], covers = ["GetCurrentContendedMonitor"])]
fn waiting_thread_does_not_contend(vm: &Vm) -> Outcome {
    Findings::of([Pose::Wait, Pose::TimedWait], |pose| {
        let actor = Actor::posing(vm, vm.subjects(), pose)?;
        match contended(vm, &actor)? {
            None => Ok(()),
            Some(own) if own == actor.lock => {
                fail!("before notification, {pose:?} counts as contending")
            }
            Some(other) => fail!("in {pose:?}, a thread is said to contend for {other:?}"),
        }
    })
}
