//! `InterruptThread` and `StopThread`.

use crate::support::actor::{Actor, Pose, current_thread, linger, new_exception};
use jvm_conform_case::prelude::*;

/// An interrupt acts as `Thread.interrupt` does: sleeping and waiting throw and clear the status,
/// parking returns with it set, and running code finds it set. Other threads are left alone.
#[jvm_test(
    capabilities = [can_signal_thread],
    each(kind = [Platform, Virtual]),
    covers = ["InterruptThread"],
)]
fn interrupt_acts_as_in_java(vm: &Vm, kind: ThreadKind) -> Outcome {
    let bystander = Actor::posing(vm, kind, Pose::Sleep)?;
    let interrupted = Object::find_class("java/lang/InterruptedException")?;
    for pose in [Pose::Sleep, Pose::Wait, Pose::TimedWait] {
        let actor = Actor::posing(vm, kind, pose)?;
        vm.interrupt_thread(&actor.thread)?;
        let class = actor.caught()?.map(|thrown| thrown.class()).transpose()?;
        check_eq!(class.as_ref(), Some(&interrupted), "what ended {pose:?}");
        check!(!actor.ended_interrupted()?, "the status is still set after {pose:?}");
    }
    for pose in [Pose::Spin, Pose::Park, Pose::ParkNanos, Pose::Hold] {
        let actor = Actor::posing(vm, kind, pose)?;
        vm.interrupt_thread(&actor.thread)?;
        if pose == Pose::Spin {
            check!(actor.thread.call("isInterrupted()", ())?, "a running thread's status is clear");
            actor.allow_to_end()?;
        }
        actor.join()?;
        check!(actor.ended_interrupted()?, "the status is clear after {pose:?}");
    }
    check!(!bystander.is_finished()?);
    check!(!current_thread()?.call::<bool>("isInterrupted()", ())?);
    Ok(())
}

/// The very exception that is sent is thrown in the thread, whether it runs or rests. Its monitors
/// are released, and other threads are left alone.
// `virtual_threads::stop_needs_suspension` has the rule for a virtual thread.
#[jvm_test(
    assumes = [PlatformThreads],
    guest = "threads.Actor",
    capabilities = [can_signal_thread],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["StopThread"],
)]
fn stop_throws_the_exception(vm: &Vm, tier: Tier) -> Outcome {
    let bystander = Actor::posing(vm, vm.subjects(), Pose::Sleep)?;
    let mut findings = Findings::default();
    for pose in [Pose::Sleep, Pose::Wait, Pose::Park, Pose::Hold, Pose::Spin] {
        let (actor, exception) = (Actor::posing_in(vm, tier, pose)?, new_exception()?);
        vm.stop_thread(&actor.thread, &exception)?;
        match actor.caught().map_err(|failure| failure.within(format_args!("in {pose:?}")))? {
            None if matches!(pose, Pose::Park | Pose::Hold) => {
                findings.add(format!("the exception is lost on a parked thread, in {pose:?}"));
            }
            caught => check_eq!(caught, Some(exception), "what ended {pose:?}"),
        }
        Actor::posing_at(vm, vm.subjects(), Pose::Hold, &actor.lock)?.finish()?;
    }
    check!(!bystander.is_finished()?);
    findings.verdict()
}

/// An exception for a thread that is suspended or in native code is thrown once it runs Java code.
#[jvm_test(capabilities = [can_signal_thread, can_suspend], covers = ["StopThread"])]
fn stop_waits_for_java_code(vm: &Vm) -> Outcome {
    let (suspended, exception) =
        (Actor::posing(vm, ThreadKind::Platform, Pose::Spin)?, new_exception()?);
    vm.suspend_thread(&suspended.thread)?;
    vm.stop_thread(&suspended.thread, &exception)?;
    linger();
    check!(!suspended.is_finished()?, "a suspended thread ran to handle the exception");
    vm.resume_thread(&suspended.thread)?;
    check_eq!(suspended.caught()?, Some(exception), "what ended the resumed thread");

    let ((native, gate), exception) =
        (Actor::in_native(vm, ThreadKind::Platform)?, new_exception()?);
    vm.stop_thread(&native.thread, &exception)?;
    gate.push(());
    check_eq!(native.caught()?, Some(exception), "what ended the thread in native code");
    Ok(())
}

/// A thread can stop itself, and a virtual one need not be suspended for that.
#[jvm_test(
    capabilities = [can_signal_thread],
    each(kind = [Platform, Virtual]),
    covers = ["StopThread"],
)]
fn thread_stops_itself(vm: &Vm, kind: ThreadKind) -> Outcome {
    let (actor, exception) =
        (Actor::unstarted(vm, kind, Pose::CheckpointThenSpin)?, new_exception()?);
    let (thread, sent) = (actor.thread.clone(), exception.clone());
    let results = vm.at_checkpoints(move |vm| Ok(vm.stop_thread(&thread, &sent)));
    let actor = actor.start()?;
    results.wait_for(1)?.remove(0)?;
    check_eq!(actor.caught()?, Some(exception), "what ended the thread");
    Ok(())
}
