//! `GetThreadState`: each bit, and no other.

use crate::support::actor::{Actor, Pose, Wakeup, state_of};
use jvm_conform_case::agent::ThreadState as S;
use jvm_conform_case::prelude::*;

const RUNNABLE: S = S::ALIVE.union(S::RUNNABLE);
const BLOCKED: S = S::ALIVE.union(S::BLOCKED_ON_MONITOR_ENTER);
const UNTIMED: S = S::ALIVE.union(S::WAITING).union(S::WAITING_INDEFINITELY);
const TIMED: S = S::ALIVE.union(S::WAITING).union(S::WAITING_WITH_TIMEOUT);

/// A thread that is new, runs, is blocked, waits without a timeout or has terminated shows just
/// the bits of that state. Regaining a monitor after `Object.wait` is being blocked.
#[jvm_test(each(kind = [Platform, Virtual]), covers = ["GetThreadState"])]
fn untimed_states(vm: &Vm, kind: ThreadKind) -> Outcome {
    let new = Actor::unstarted(vm, kind, Pose::Return)?;
    check_eq!(state_of(vm, &new.thread)?, S::empty(), "a new thread's state");
    let ended = Actor::terminated(vm, kind)?;
    check_eq!(state_of(vm, &ended.thread)?, S::TERMINATED, "a terminated thread's state");

    let (blocked, _entered) = Actor::blocked(vm, kind)?;
    let spinning = Actor::posing(vm, kind, Pose::Spin)?;
    for (actor, expected) in [(&spinning, RUNNABLE), (&blocked, BLOCKED)] {
        check_eq!(actor.state()?, expected);
        actor.thread.call::<()>("interrupt", ())?;
        check_eq!(actor.state()?, expected | S::INTERRUPTED);
    }
    spinning.finish()?;

    for (pose, reason) in
        [(Pose::Wait, S::IN_OBJECT_WAIT), (Pose::Park, S::PARKED), (Pose::Hold, S::PARKED)]
    {
        let state = Actor::posing(vm, kind, pose)?.state()?;
        check_eq!(state, UNTIMED | reason, "the state in {pose:?}");
    }
    for wakeup in Wakeup::ALL {
        let (actor, _entered) = Actor::reentering(vm, kind, wakeup)?;
        // The interrupt may be consumed before the monitor is regained, or after.
        let open = if wakeup == Wakeup::Interrupted { S::INTERRUPTED } else { S::empty() };
        check_eq!(actor.state()? - open, BLOCKED, "the state once {wakeup:?}");
    }

    let called_back = Actor::parked_below_native(vm, kind)?;
    check_eq!(called_back.state()?, UNTIMED | S::PARKED, "the state in a call from native code");
    let (native, gate) = Actor::in_native(vm, kind)?;
    check_eq!(native.state()?, RUNNABLE | S::IN_NATIVE, "the state in native code");
    gate.push(());
    native.finish()
}

/// Waiting with a timeout is told from waiting without, and sleeping from parking, except that a
/// virtual thread may sleep by parking.
#[jvm_test(each(kind = [Platform, Virtual]), covers = ["GetThreadState"])]
fn timed_states(vm: &Vm, kind: ThreadKind) -> Outcome {
    let poses = [
        (Pose::TimedWait, S::IN_OBJECT_WAIT),
        (Pose::ParkNanos, S::PARKED),
        (Pose::ParkUntil, S::PARKED),
        (Pose::Sleep, S::SLEEPING),
    ];
    Findings::of(poses, |(pose, mut reason)| {
        let state = Actor::posing(vm, kind, pose)?.state()?;
        if (kind, pose) == (ThreadKind::Virtual, Pose::Sleep) && state.contains(S::PARKED) {
            reason = S::PARKED;
        }
        check_eq!(state, TIMED | reason, "the state in {pose:?}");
        Ok(())
    })
}

/// Suspension adds its bit to any state and changes no other.
#[jvm_test(
    capabilities = [can_suspend],
    each(kind = [Platform, Virtual]),
    covers = ["GetThreadState", "SuspendThread", "ResumeThread"],
)]
fn suspension_only_adds_its_bit(vm: &Vm, kind: ThreadKind) -> Outcome {
    let mut findings = Findings::default();
    let mut check_suspending = |actor: &Actor, what: &str| -> Outcome {
        let before = actor.state()?;
        vm.suspend_thread(&actor.thread)?;
        let suspended = state_of(vm, &actor.thread)?;
        vm.resume_thread(&actor.thread)?;
        if suspended != before | S::SUSPENDED {
            findings.add(match suspended.contains(before) {
                true => format!("suspension adds {:?} in {what}", suspended - before),
                false => format!("suspension turns {before:?} into {suspended:?} in {what}"),
            });
        }
        findings.check(|| {
            check_eq!(actor.state()?, before, "the state when resumed in {what}");
            Ok(())
        });
        Ok(())
    };
    let (native, gate) = Actor::in_native(vm, kind)?;
    check_suspending(&native, "native code")?;
    gate.push(());
    native.finish()?;
    for pose in [Pose::Spin, Pose::Park, Pose::Sleep, Pose::Wait, Pose::TimedWait, Pose::Hold] {
        let actor = Actor::posing(vm, kind, pose)?;
        check_suspending(&actor, &format!("{pose:?}"))?;
        actor.finish()?;
    }
    check_suspending(&Actor::parked_below_native(vm, kind)?, "a call from native code")?;
    let (blocked, _entered) = Actor::blocked(vm, kind)?;
    blocked.thread.call::<()>("interrupt", ())?;
    check_suspending(&blocked, "an interrupted monitor entry")?;
    findings.verdict()
}

/// Only a live thread can show as interrupted.
#[jvm_test(each(kind = [Platform, Virtual]), covers = ["GetThreadState"])]
fn interrupted_implies_alive(vm: &Vm, kind: ThreadKind) -> Outcome {
    let threads = [Actor::unstarted(vm, kind, Pose::Return)?, Actor::terminated(vm, kind)?];
    for actor in &threads {
        actor.thread.call::<()>("interrupt", ())?;
    }
    check_eq!(
        [state_of(vm, &threads[0].thread)?, state_of(vm, &threads[1].thread)?],
        [S::empty(), S::TERMINATED],
        "the state of an interrupted new and terminated thread"
    );
    Ok(())
}
