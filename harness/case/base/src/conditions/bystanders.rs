//! Conditions in which another tool watches, stops or slows the case's threads.

use super::stage;
use crate::Assumption::{NoOtherAgent, NoOtherMethodEvents, NoOtherSuspension};
use crate::agent::events::{EVENTS, Event, EventKind, MethodEntry, MethodExit, SingleStep};
use crate::agent::sys::jvmtiEventCallbacks;
use crate::agent::{self, Code, Thread, ThreadState};
use crate::{Condition, Family, Outcome, Round, Vm, check};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const DEPTH: i32 = 64;
/// Each keeps the threads in the interpreter.
const COSTLY: [EventKind; 3] = [SingleStep::KIND, MethodEntry::KIND, MethodExit::KIND];
/// After so many events the costly ones go off, or a case that computes would time out.
const MOST_COSTLY_EVENTS: u64 = 200_000;
/// HotSpot gives those that are missing here to one environment only.
const EVENT_CAPABILITIES: &[&str] = &[
    "can_generate_single_step_events",
    "can_generate_exception_events",
    "can_generate_frame_pop_events",
    "can_generate_method_entry_events",
    "can_generate_method_exit_events",
    "can_generate_all_class_hook_events",
    "can_generate_compiled_method_load_events",
    "can_generate_monitor_events",
    "can_generate_vm_object_alloc_events",
    "can_generate_native_method_bind_events",
    "can_generate_garbage_collection_events",
    "can_generate_object_free_events",
    "can_generate_resource_exhaustion_heap_events",
    "can_generate_resource_exhaustion_threads_events",
    "can_support_virtual_threads",
];

pub(super) const CONDITIONS: &[Condition] = &[
    Condition::activity("stack-sampling", "A profiler reads each thread's stack", &[], |vm| {
        Ok(Box::new(move |random| match random % 2 {
            0 => Ok(vm.get_all_stack_traces(DEPTH)?.len() as u64),
            _ => for_other_threads(&vm, |thread| vm.get_stack_trace(thread, 0, DEPTH).map(drop)),
        }))
    })
    .breaking(&[NoOtherAgent]),
    Condition::activity(
        "suspension",
        "A debugger suspends each thread in turn, reads its stack and resumes it",
        &["can_suspend"],
        |vm| Ok(Box::new(move |_| suspend_each(&vm))),
    )
    .breaking(&[NoOtherAgent, NoOtherSuspension])
    .ruling_out(&["jvmti.can_suspend"]),
    Condition::activity(
        "deoptimisation",
        "Threads are forced into the interpreter and let go, which deoptimises their frames",
        &["can_generate_method_entry_events"],
        |vm| {
            vm.on(|_, _: MethodEntry| Ok(()))?;
            Ok(Box::new(move |_| {
                vm.enable::<MethodEntry>(None)?;
                Ok(vm.disable::<MethodEntry>(None).map(|()| 1)?)
            }))
        },
    )
    .breaking(&[NoOtherAgent, NoOtherMethodEvents]),
    Condition::activity("all-events", "A second environment has every event on", &[], listen)
        .wishing(EVENT_CAPABILITIES)
        .breaking(&[NoOtherAgent, NoOtherMethodEvents]),
    Condition {
        family: Family::WhatElseGoesOn,
        ..Condition::setting("jfr", "A flight recording profiles the JVM", |setup| {
            setup.require("module.jdk.jfr & flag.StartFlightRecording");
            setup.add_flags("-XX:StartFlightRecording=settings=profile");
        })
    },
];

/// Counts those that were still alive.
fn for_other_threads(vm: &Vm, mut act: impl FnMut(&Thread) -> agent::Result<()>) -> Outcome<u64> {
    let (own, mut count) = (vm.get_current_thread()?, 0);
    for thread in vm.get_all_threads()?.iter().filter(|thread| **thread != own) {
        match act(thread) {
            Err(error) if error.code() == Some(Code::THREAD_NOT_ALIVE) => {}
            result => count += result.map(|()| 1)?,
        }
    }
    Ok(count)
}

fn suspend_each(vm: &Vm) -> Outcome<u64> {
    let mut states = Vec::new();
    let count = for_other_threads(vm, |thread| {
        vm.suspend_thread(thread)?;
        let state = vm.get_stack_trace(thread, 0, DEPTH).and(vm.get_thread_state(thread));
        vm.resume_thread(thread)?;
        state.map(|state| states.push(state))
    })?;
    for state in states {
        check!(state.contains(ThreadState::SUSPENDED), "a suspended thread's state is {state:?}");
    }
    Ok(count)
}

fn listen(vm: Vm) -> Outcome<Round> {
    static ALL: AtomicU64 = AtomicU64::new(0);
    static IN_THE_CASE: AtomicU64 = AtomicU64::new(0);
    extern "C" fn count() {
        ALL.fetch_add(1, Relaxed);
        IN_THE_CASE.fetch_add(stage::is_on().into(), Relaxed);
    }
    let table: jvmtiEventCallbacks = [count as *const _; _];
    // SAFETY: in the C convention, a function may ignore its arguments.
    unsafe { vm.raw.SetEventCallbacks(&table, size_of_val(&table) as i32) }?;
    for event in EVENTS.iter().filter(|event| event.since <= vm.release()) {
        match vm.set_event_notification_mode(true, event.number, None) {
            Err(error) if error.code() == Some(Code::MUST_POSSESS_CAPABILITY) => {}
            result => result?,
        }
    }
    let mut costly = COSTLY.to_vec();
    Ok(Box::new(move |_| {
        for event in costly.extract_if(.., |_| ALL.load(Relaxed) > MOST_COSTLY_EVENTS) {
            vm.set_event_notification_mode(false, event.number, None)?;
        }
        Ok(IN_THE_CASE.swap(0, Relaxed))
    }))
}
