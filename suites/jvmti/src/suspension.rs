//! Suspending and resuming threads, one by one and by list.

use crate::support::actor::{Actor, Pose, linger, new_lock, threads_of};
use jvm_conform_case::prelude::*;

pub(crate) fn suspended(actors: &[Actor]) -> agent::Result<Vec<bool>> {
    actors.iter().map(Actor::is_suspended).collect()
}

/// A running thread stands still from its suspension to its resumption, while others go on.
/// Suspensions do not add up: a second is an error, and one resumption ends the first.
#[jvm_test(
    guest = "threads.Actor",
    capabilities = [can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["SuspendThread", "ResumeThread"],
)]
fn suspended_thread_stands_still(vm: &Vm, tier: Tier) -> Outcome {
    let other = Actor::posing(vm, vm.subjects(), Pose::Spin)?;
    other.await_progress()?;
    let actor = Actor::posing_in(vm, tier, Pose::Spin)?;
    for _ in 0..2 {
        check_err!(vm.resume_thread(&actor.thread), THREAD_NOT_SUSPENDED);
        vm.suspend_thread(&actor.thread)?;
        check_err!(vm.suspend_thread(&actor.thread), THREAD_SUSPENDED);
        actor.check_stands_still()?;
        other.await_progress()?;
        vm.resume_thread(&actor.thread)?;
        actor.await_progress()?;
    }
    actor.finish()?;
    other.finish()
}

/// A thread that is suspended while it rests or is in native code runs no Java code when its
/// reason to rest is gone, and goes on once it is resumed.
#[jvm_test(
    capabilities = [can_suspend],
    each(kind = [Platform, Virtual]),
    covers = ["SuspendThread", "ResumeThread"],
)]
fn waking_does_not_resume(vm: &Vm, kind: ThreadKind) -> Outcome {
    let (blocked, entered) = Actor::blocked(vm, kind)?;
    let (native, gate) = Actor::in_native(vm, kind)?;
    let mut actors = vec![blocked, native];
    for pose in [Pose::Wait, Pose::Sleep, Pose::Park, Pose::Hold] {
        actors.push(Actor::posing(vm, kind, pose)?);
    }
    for actor in &actors {
        actor.state()?;
        vm.suspend_thread(&actor.thread)?;
        actor.release()?;
    }
    drop(entered);
    gate.push(());
    linger();
    for (index, actor) in actors.iter().enumerate() {
        check!(!actor.is_finished()?, "thread {index} ran while it was suspended");
        vm.resume_thread(&actor.thread)?;
        actor.join()?;
    }
    Ok(())
}

/// A thread that is suspended while it is blocked does not take the monitor when that is free.
#[jvm_test(capabilities = [can_suspend, can_get_owned_monitor_info], covers = ["SuspendThread"])]
fn suspended_contender_takes_no_monitor(vm: &Vm) -> Outcome {
    let (actor, entered) = Actor::blocked(vm, vm.subjects())?;
    vm.suspend_thread(&actor.thread)?;
    drop(entered);
    linger();
    Actor::posing_at(vm, vm.subjects(), Pose::Block, &actor.lock)?.join()?;
    check_eq!(vm.get_owned_monitor_info(&actor.thread)?, []);
    check_eq!(actor.rounds()?, 0, "the number of entries while suspended");
    vm.resume_thread(&actor.thread)?;
    actor.join()?;
    check_eq!(actor.rounds()?, 1, "the number of entries");
    Ok(())
}

/// A thread that suspends itself returns from the call only when another resumes it.
#[jvm_test(
    capabilities = [can_suspend],
    each(kind = [Platform, Virtual]),
    covers = ["SuspendThread", "ResumeThread"],
)]
fn thread_suspends_itself(vm: &Vm, kind: ThreadKind) -> Outcome {
    let mut findings = Findings::default();
    for by_name in [false, true] {
        let actor = Actor::unstarted(vm, kind, Pose::Checkpoint)?;
        let named = by_name.then(|| actor.thread.clone());
        let returns = vm.at_checkpoints(move |vm| Ok(vm.suspend_thread(named.as_ref())));
        let actor = actor.start()?;
        await_own_suspension(vm, &actor)?;
        let early = returns.take();
        vm.resume_thread(&actor.thread)?;
        actor.join()?;
        only_return(&mut findings, early, &returns)??;
    }
    findings.verdict()
}

/// The result of a call by which a thread suspended itself, which must not be among the `early` ones.
fn only_return<T>(findings: &mut Findings, early: Vec<T>, returns: &Recorder<T>) -> Outcome<T> {
    findings.rule("return", || {
        check_eq!(early.len(), 0, "the number of returns before the resumption");
        Ok(())
    });
    early.into_iter().for_each(|result| returns.push(result));
    Ok(returns.only()?)
}

/// Also gives a call that wrongly returns the time to do so.
fn await_own_suspension(vm: &Vm, actor: &Actor) -> Outcome {
    vm.wait_until("a thread is suspended", || Ok(actor.is_suspended()? || actor.is_finished()?))?;
    (0..3).for_each(|_| linger());
    Ok(())
}

/// A list that holds the caller is suspended whole, also the threads after the caller, and the
/// call returns only when the caller is resumed.
// With a virtual caller HotSpot deadlocks, which only the timeout shows.
#[jvm_test(timeout = 10, capabilities = [can_suspend], covers = ["SuspendThreadList", "ResumeThreadList"])]
fn list_may_hold_the_caller(vm: &Vm) -> Outcome {
    let mut actors = Actor::several(vm, 2, vm.subjects(), Pose::Park, &new_lock()?)?;
    actors.insert(1, Actor::unstarted(vm, vm.subjects(), Pose::Checkpoint)?);
    let list = threads_of(&actors);
    let returns = vm.at_checkpoints(move |vm| Ok(vm.suspend_thread_list(&list)));
    let caller = actors[1].clone().start()?;
    await_own_suspension(vm, &caller)?;
    let early = returns.take();
    vm.wait_until("the whole list is suspended", || Ok(suspended(&actors)? == [true; 3]))?;
    check_eq!(vm.resume_thread_list(&threads_of(&actors))?, [Code::NONE; 3]);
    caller.join()?;
    check_eq!(suspended(&actors)?, [false; 3]);
    let mut findings = Findings::default();
    let results = only_return(&mut findings, early, &returns)??;
    check_eq!(results, [Code::NONE; 3], "the results of the suspension");
    findings.verdict()
}

/// Each element of a list has its own effect and its own result, and one that fails stops neither
/// the call nor the elements after it.
#[jvm_test(
    capabilities = [can_suspend],
    each(kind = [Platform, Virtual]),
    covers = ["SuspendThreadList", "ResumeThreadList"],
)]
fn lists_report_per_thread(vm: &Vm, kind: ThreadKind) -> Outcome {
    let mut actors = Actor::several(vm, 3, kind, Pose::Park, &new_lock()?)?;
    actors.push(Actor::posing(vm, kind, Pose::Spin)?);
    let [first, early, unlisted, last] = [0, 1, 2, 3].map(|index| actors[index].thread.clone());
    let list = [first.clone(), early.clone(), first, last];
    let results = |refused| [Code::NONE, refused, refused, Code::NONE];

    vm.suspend_thread(&early)?;
    check_eq!(
        vm.suspend_thread_list(&list)?,
        results(Code::THREAD_SUSPENDED),
        "suspending the list"
    );
    check_eq!(suspended(&actors)?, [true, true, false, true]);
    actors[3].check_stands_still()?;

    vm.resume_thread(&early)?;
    vm.suspend_thread(&unlisted)?;
    check_eq!(
        vm.resume_thread_list(&list)?,
        results(Code::THREAD_NOT_SUSPENDED),
        "resuming the list"
    );
    check_eq!(suspended(&actors)?, [false, false, true, false]);
    actors[3].await_progress()?;
    vm.resume_thread(&unlisted)?;
    actors[3].finish()
}

/// A list may be empty. A negative length or an element that is no thread need not be refused, but
/// a refusal has no effect.
#[jvm_test(capabilities = [can_suspend], covers = ["SuspendThreadList", "ResumeThreadList"])]
fn list_length_is_not_negative(vm: &Vm) -> Outcome {
    check_eq!(vm.suspend_thread_list(&[])?, []);
    check_eq!(vm.resume_thread_list(&[])?, []);
    let actor = Actor::posing(vm, vm.subjects(), Pose::Park)?;
    let (thread, mut result) = (actor.thread.raw(), 0);
    // SAFETY: both arrays have an element, which is more than the count asks for.
    let mut suspend = || unsafe { vm.raw.SuspendThreadList(-1, &thread, &mut result) };
    if observe_err!(vm, suspend(), ILLEGAL_ARGUMENT, "suspending -1 threads") {
        check!(!actor.is_suspended()?, "a refused call suspended a thread");
    }
    // SAFETY: as above.
    let mut resume = || unsafe { vm.raw.ResumeThreadList(-1, &thread, &mut result) };
    observe_err!(vm, resume(), ILLEGAL_ARGUMENT, "resuming -1 threads");
    let no_thread = [new_lock()?];
    let suspend = || vm.suspend_thread_list(&no_thread)?[0].into_result("SuspendThreadList");
    observe_err!(vm, suspend(), INVALID_THREAD, "suspending an object");
    let resume = || vm.resume_thread_list(&no_thread)?[0].into_result("ResumeThreadList");
    observe_err!(vm, resume(), INVALID_THREAD, "resuming an object");
    Ok(())
}

/// Where `Thread.suspend` still works, it is the same suspension as JVMTI's.
#[jvm_test(
    requires = "jdk <= 17",
    capabilities = [can_suspend],
    covers = ["GetThreadState", "SuspendThread", "ResumeThread"],
)]
fn java_suspension_is_the_same(vm: &Vm) -> Outcome {
    let actor = Actor::posing(vm, vm.subjects(), Pose::Spin)?;
    actor.thread.call::<()>("suspend", ())?;
    check!(actor.is_suspended()?);
    check_err!(vm.suspend_thread(&actor.thread), THREAD_SUSPENDED);
    vm.resume_thread(&actor.thread)?;
    actor.await_progress()?;
    actor.finish()
}
