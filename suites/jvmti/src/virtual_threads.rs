//! What only virtual threads have. The other topics run their rules on both kinds of thread.

use crate::support::actor::{
    Actor, Pose, linger, new_exception, new_lock, on_new_thread, threads_of,
};
use crate::suspension::suspended;
use crate::threads::AWKWARD_NAME;
use crate::threads::lifecycle::{Lives, Stage};
use jvm_conform_case::agent::{ThreadInfo, ThreadState};
use jvm_conform_case::prelude::*;
use std::ptr::null;

/// A virtual thread that is unmounted, one that is pinned and one that runs.
fn in_each_position(vm: &Vm) -> Outcome<[Actor; 3]> {
    Ok([
        Actor::posing(vm, ThreadKind::Virtual, Pose::Park)?,
        Actor::parked_below_native(vm, ThreadKind::Virtual)?,
        Actor::posing(vm, ThreadKind::Virtual, Pose::Spin)?,
    ])
}

fn record_lives(vm: &Vm) -> Outcome<Lives> {
    let lives = Lives::record(vm)?;
    lives.include(vm, Stage::VirtualStart, |event: VirtualThreadStart| event.thread)?;
    lives.include(vm, Stage::VirtualEnd, |event: VirtualThreadEnd| event.thread)?;
    Ok(lives)
}

/// A virtual thread posts one start and one end of its own kind, on itself, however often it is
/// mounted. A platform thread posts neither.
#[jvm_test(
    capabilities = [can_support_virtual_threads],
    covers = ["VirtualThreadStart", "VirtualThreadEnd", "ThreadStart", "ThreadEnd"],
)]
fn events_enclose_each_thread(vm: &Vm) -> Outcome {
    use Stage::*;
    let lives = record_lives(vm)?;
    let remounted = Actor::posing(vm, ThreadKind::Virtual, Pose::Park)?;
    let brief = Actor::posing(vm, ThreadKind::Virtual, Pose::Checkpoint)?;
    let platform = Actor::posing(vm, ThreadKind::Platform, Pose::Checkpoint)?;
    remounted.finish()?;
    lives.check(
        vm,
        &[
            (&remounted.thread, &[VirtualStart, VirtualEnd]),
            (&brief.thread, &[VirtualStart, Body, VirtualEnd]),
            (&platform.thread, &[Start, Body, End]),
        ],
    )
}

/// A disabled event does not come, and the end can be enabled for one thread alone.
#[jvm_test(
    capabilities = [can_support_virtual_threads],
    covers = ["VirtualThreadStart", "VirtualThreadEnd"],
)]
fn events_follow_their_switches(vm: &Vm) -> Outcome {
    use Stage::*;
    let lives = record_lives(vm)?;
    vm.disable::<VirtualThreadStart>(None)?;
    let ending = Actor::posing(vm, ThreadKind::Virtual, Pose::Checkpoint)?;
    lives.check(vm, &[(&ending.thread, &[Body, VirtualEnd])])?;

    vm.disable::<VirtualThreadEnd>(None)?;
    vm.enable::<VirtualThreadStart>(None)?;
    let chosen = Actor::posing(vm, ThreadKind::Virtual, Pose::Park)?;
    let other = Actor::posing(vm, ThreadKind::Virtual, Pose::Park)?;
    vm.enable::<VirtualThreadEnd>(Some(&chosen.thread))?;
    other.finish()?;
    chosen.finish()?;
    lives.check(
        vm,
        &[(&chosen.thread, &[VirtualStart, VirtualEnd]), (&other.thread, &[VirtualStart])],
    )
}

/// A virtual thread is a daemon of normal priority, with its own name and loader. It is neither
/// among all threads nor among its group's children.
#[jvm_test(
    guest = "threads.Threads",
    flags = [ThreadKind::ENOUGH_CARRIERS],
    capabilities = [can_support_virtual_threads],
    covers = ["GetThreadInfo", "GetAllThreads", "GetThreadGroupChildren"],
)]
fn described_but_not_listed(vm: &Vm) -> Outcome {
    for actor in in_each_position(vm)? {
        let thread = &actor.thread;
        check_eq!(vm.get_thread_info(thread)?.name, "", "an unnamed thread's name");
        let (group, loader): (Object, Object) =
            (thread.call("getThreadGroup", ())?, vm.call("newLoader", ())?);
        thread.call::<()>("setName", AWKWARD_NAME)?;
        thread.call::<()>("setContextClassLoader", &loader)?;
        let expected = ThreadInfo {
            name: AWKWARD_NAME.into(),
            priority: 5,
            is_daemon: true,
            thread_group: Some(group.clone()),
            context_class_loader: Some(loader),
        };
        check_eq!(vm.get_thread_info(thread)?, expected);
        check!(!vm.get_all_threads()?.contains(thread));
        check_eq!(vm.get_thread_group_children(&group)?.threads, []);
        actor.finish()?;
        check_eq!(vm.get_thread_info(thread)?.thread_group, None, "a terminated thread's group");
    }
    Ok(())
}

/// The suspension, the storage and the monitors of a virtual thread are not its carrier's.
#[jvm_test(
    flags = [ThreadKind::ENOUGH_CARRIERS],
    capabilities = [
        can_support_virtual_threads, can_suspend, can_get_owned_monitor_info,
        can_get_current_contended_monitor,
    ],
    covers = [
        "GetThreadState", "GetThreadLocalStorage", "GetOwnedMonitorInfo",
        "GetCurrentContendedMonitor",
    ],
)]
fn carriers_stay_apart(vm: &Vm) -> Outcome {
    let lock = new_lock()?;
    let mut actors = in_each_position(vm)?.to_vec();
    for pose in [Pose::Hold, Pose::Block] {
        actors.push(Actor::posing_at(vm, ThreadKind::Virtual, pose, &lock)?);
    }
    for actor in &actors {
        vm.set_thread_local_storage(&actor.thread, 1)?;
        vm.suspend_thread(&actor.thread)?;
    }
    let mut wrong = Vec::new();
    for thread in vm.get_all_threads()? {
        let findings = [
            ("is suspended", vm.get_thread_state(&thread)?.contains(ThreadState::SUSPENDED)),
            ("has the storage", vm.get_thread_local_storage(&thread)? != 0),
            ("owns the monitor", vm.get_owned_monitor_info(&thread)?.contains(&lock)),
            ("contends", vm.get_current_contended_monitor(&thread)?.as_ref() == Some(&lock)),
        ];
        wrong.extend(findings.into_iter().filter_map(|(what, found)| found.then_some(what)));
    }
    wrong.sort_unstable();
    wrong.dedup();
    check!(wrong.is_empty(), "some platform thread {}.", wrong.join(" and "));
    Ok(vm.resume_thread_list(&threads_of(&actors)).map(drop)?)
}

/// All virtual threads but the exceptions are suspended and resumed at once, wherever they are.
/// Platform threads keep their state.
#[jvm_test(
    assumes = [PlatformCaller],
    flags = [ThreadKind::ENOUGH_CARRIERS],
    capabilities = [can_support_virtual_threads, can_suspend],
    covers = ["SuspendAllVirtualThreads", "ResumeAllVirtualThreads"],
)]
fn all_but_the_exceptions(vm: &Vm) -> Outcome {
    let (taken, spared) = (in_each_position(vm)?, in_each_position(vm)?);
    let platform = Actor::several(vm, 2, ThreadKind::Platform, Pose::Park, &new_lock()?)?;
    vm.suspend_thread(&platform[0].thread)?;
    let check_suspended = |first: bool, second: bool, after: &str| -> Outcome {
        check_eq!(suspended(&taken)?, [first; 3], "the first three's suspension after {after}");
        check_eq!(suspended(&spared)?, [second; 3], "the exceptions' suspension after {after}");
        check_eq!(suspended(&platform)?, [true, false], "the platform threads' after {after}");
        for (spinning, is_suspended) in [(&taken[2], first), (&spared[2], second)] {
            if is_suspended { spinning.check_stands_still() } else { spinning.await_progress() }?;
        }
        Ok(())
    };
    vm.suspend_all_virtual_threads(&threads_of(&spared))?;
    check_suspended(true, false, "suspending with exceptions")?;
    vm.suspend_all_virtual_threads(&[])?;
    check_suspended(true, true, "suspending all")?;
    vm.resume_all_virtual_threads(&threads_of(&spared))?;
    check_suspended(false, true, "resuming with exceptions")?;
    vm.resume_all_virtual_threads(&[])?;
    check_suspended(false, false, "resuming all")?;
    taken.iter().chain(&spared).try_for_each(Actor::finish)
}

/// Suspension of all and of one are the same: either kind of call ends what the other began, and
/// a thread that wakes meanwhile does not run.
#[jvm_test(
    assumes = [PlatformCaller],
    capabilities = [can_support_virtual_threads, can_suspend],
    covers = ["SuspendAllVirtualThreads", "ResumeAllVirtualThreads", "ResumeThread"],
)]
fn all_and_one_mix(vm: &Vm) -> Outcome {
    let actors = Actor::several(vm, 3, ThreadKind::Virtual, Pose::Park, &new_lock()?)?;
    vm.suspend_thread(&actors[0].thread)?;
    vm.suspend_all_virtual_threads(&[])?;
    check_err!(vm.suspend_thread(&actors[1].thread), THREAD_SUSPENDED);
    vm.resume_thread(&actors[1].thread)?;
    check_eq!(suspended(&actors)?, [true, false, true]);
    actors[1].finish()?;
    actors[2].release()?;
    linger();
    check!(!actors[2].is_finished()?, "a thread ran while it was suspended");
    vm.resume_all_virtual_threads(&[])?;
    check_err!(vm.resume_thread(&actors[0].thread), THREAD_NOT_SUSPENDED);
    actors[2].join()?;
    actors[0].finish()
}

/// An exception keeps its state, also where that is the state that the others are given.
#[jvm_test(
    assumes = [PlatformCaller],
    capabilities = [can_support_virtual_threads, can_suspend],
    covers = ["SuspendAllVirtualThreads", "ResumeAllVirtualThreads"],
)]
fn exceptions_keep_their_state(vm: &Vm) -> Outcome {
    let actors = Actor::several(vm, 2, ThreadKind::Virtual, Pose::Park, &new_lock()?)?;
    vm.suspend_thread(&actors[0].thread)?;
    vm.suspend_all_virtual_threads(&threads_of(&actors))?;
    check_eq!(suspended(&actors)?, [true, false], "the suspension after suspending the rest");
    vm.resume_all_virtual_threads(&threads_of(&actors))?;
    check_eq!(suspended(&actors)?, [true, false], "the suspension after resuming the rest");
    Ok(())
}

/// An empty list of exceptions may be null. A JVM need not refuse a list that is wrong, but a call
/// that it refuses changes nothing.
#[jvm_test(
    assumes = [PlatformCaller],
    capabilities = [can_support_virtual_threads, can_suspend],
    covers = ["SuspendAllVirtualThreads", "ResumeAllVirtualThreads"],
)]
fn exceptions_are_checked(vm: &Vm) -> Outcome {
    let actors = Actor::several(vm, 2, ThreadKind::Virtual, Pose::Park, &new_lock()?)?;
    let list = [actors[0].thread.clone(), new_lock()?];
    let raw = list.each_ref().map(Object::raw);
    for (verb, suspends) in [("suspending", true), ("resuming", false)] {
        // SAFETY: each list below is null, or has as many elements as its count asks for.
        let call = |count, list| unsafe {
            match suspends {
                true => vm.raw.SuspendAllVirtualThreads(count, list),
                false => vm.raw.ResumeAllVirtualThreads(count, list),
            }
        };
        let refusals = [
            observe_err!(vm, call(-1, raw.as_ptr()), ILLEGAL_ARGUMENT, "{verb} with the count -1"),
            observe_err!(vm, call(1, null()), NULL_POINTER, "{verb} with a null list"),
            observe_err!(vm, call(2, raw.as_ptr()), INVALID_THREAD, "{verb} with an object listed"),
        ];
        if refusals == [true; 3] {
            check_eq!(suspended(&actors)?, [!suspends; 2], "the suspension after refusals");
        }
        call(0, null())?;
        check_eq!(suspended(&actors)?, [suspends; 2], "the suspension after {verb} all");
    }
    Ok(())
}

/// Another virtual thread can be stopped only while it is suspended. Suspended at an event it
/// gets the exception; elsewhere it gets it or the frame is opaque.
#[jvm_test(
    guest = "threads.Actor",
    flags = [ThreadKind::ENOUGH_CARRIERS],
    capabilities = [
        can_support_virtual_threads, can_suspend, can_signal_thread, can_generate_breakpoint_events,
    ],
    covers = ["StopThread"],
)]
fn stop_needs_suspension(vm: &Vm) -> Outcome {
    let exception = new_exception()?;
    for actor in in_each_position(vm)? {
        check_err!(vm.stop_thread(&actor.thread, &exception), THREAD_NOT_SUSPENDED);
        actor.finish()?;
    }

    let unmounted = Actor::posing(vm, ThreadKind::Virtual, Pose::Park)?;
    vm.suspend_thread(&unmounted.thread)?;
    let stopped = vm.stop_thread(&unmounted.thread, &exception);
    vm.resume_thread(&unmounted.thread)?;
    unmounted.release()?;
    check_eq!(unmounted.caught()?.as_ref(), stopped.is_ok().then_some(&exception));
    if stopped.is_err() {
        check_err!(stopped, OPAQUE_FRAME);
    }

    vm.on(|env, _: Breakpoint| env.suspend_thread(None))?;
    vm.enable::<Breakpoint>(None)?;
    vm.set_breakpoint(vm.method("step")?.id(), 0)?;
    let at_event = Actor::posing(vm, ThreadKind::Virtual, Pose::Return)?;
    vm.wait_until("the thread is suspended at the breakpoint", || at_event.is_suspended())?;
    vm.stop_thread(&at_event.thread, &exception)?;
    vm.resume_thread(&at_event.thread)?;
    check_eq!(at_event.caught()?, Some(exception), "what ended the thread at the breakpoint");
    Ok(())
}

/// A virtual thread cannot be an agent thread. Its CPU time is either unsupported or its own,
/// which is less than the time since its start.
#[jvm_test(
    capabilities = [
        can_support_virtual_threads, can_get_thread_cpu_time, can_get_current_thread_cpu_time,
    ],
    covers = ["RunAgentThread", "GetThreadCpuTime", "GetCurrentThreadCpuTime"],
)]
fn unsupported_operations(vm: &Vm) -> Outcome {
    let new = Actor::unstarted(vm, ThreadKind::Virtual, Pose::Return)?;
    check_err!(vm.run_agent_thread(&new.thread, 5, |_| Ok(())), UNSUPPORTED_OPERATION);

    let start = std::time::Instant::now();
    let parked = Actor::posing(vm, ThreadKind::Virtual, Pose::Park)?;
    let own = on_new_thread(vm, ThreadKind::Virtual, |vm| {
        Ok([vm.get_current_thread_cpu_time(), vm.get_thread_cpu_time(None)])
    })?;
    for result in own.into_iter().chain([vm.get_thread_cpu_time(&parked.thread)]) {
        match result {
            Ok(nanos) => check_within!(u128::from(nanos), ..=start.elapsed().as_nanos()),
            refused => check_err!(refused, UNSUPPORTED_OPERATION),
        }
    }
    Ok(())
}
