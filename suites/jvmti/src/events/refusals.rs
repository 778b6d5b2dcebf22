//! What `SetEventNotificationMode` refuses, and what it must not.

use crate::capabilities::take_all;
use crate::universal_errors::answers::code_of;
use jvm_conform_case::prelude::*;

const ONLY_GLOBAL: [&str; 9] = [
    "VMInit",
    "VMStart",
    "VMDeath",
    "ThreadStart",
    "VirtualThreadStart",
    "CompiledMethodLoad",
    "CompiledMethodUnload",
    "DynamicCodeGenerated",
    "DataDumpRequest",
];

/// Events that do not come from a thread's bytecode, but are not among the above.
const NOT_FROM_BYTECODE: [&str; 7] = [
    "ClassFileLoadHook",
    "NativeMethodBind",
    "ResourceExhausted",
    "GarbageCollectionStart",
    "GarbageCollectionFinish",
    "ObjectFree",
    "VMObjectAlloc",
];

fn try_thread_level(vm: &Vm, is_selected: impl Fn(&str) -> bool) -> Outcome {
    let thread = vm.get_current_thread()?;
    let (global, others): (Vec<&EventKind>, Vec<_>) = (EVENTS.iter())
        .filter(|event| event.since <= vm.release() && is_selected(event.name))
        .partition(|event| ONLY_GLOBAL.contains(&event.name));
    let enable = |event: &EventKind, thread: Option<&Thread>| {
        vm.set_event_notification_mode(true, event.number, thread)
    };
    let levels = others.iter().map(|event| (event, Some(&thread), "one thread"));
    let levels = levels.chain(global.iter().map(|event| (event, None, "all threads")));
    Findings::of(levels, |(event, thread, level)| {
        let code = code_of(enable(event, thread))?;
        // The environment holds all that the JVM offers, which need not be all there is.
        let is_fine = [Code::NONE, Code::MUST_POSSESS_CAPABILITY].contains(&code);
        check!(is_fine, "enabling {} for {level} returned {code:?}", event.name);
        Ok(())
    })?;
    for event in global {
        let key = format!("{} for one thread", event.name);
        observe_err!(vm, enable(event, Some(&thread)), ILLEGAL_ARGUMENT, "{key}");
    }
    Ok(())
}

/// The events that a thread's bytecode causes can be enabled for one thread. Those that the
/// specification lists as having no such level can be for all, and whether they are refused for one
/// is observed. The topic `sampling` has `SampledObjectAlloc`.
#[jvm_test(on_load = take_all, covers = ["SetEventNotificationMode"])]
fn listed_events_have_no_thread_level(vm: &Vm) -> Outcome {
    try_thread_level(vm, |name| {
        !["SampledObjectAlloc", "VirtualThreadStart"].contains(&name)
            && !NOT_FROM_BYTECODE.contains(&name)
    })
}

/// `VirtualThreadStart` can be enabled for all threads. Whether it is refused for one is observed.
#[jvm_test(capabilities = [can_support_virtual_threads], covers = ["SetEventNotificationMode"])]
fn virtual_thread_start_has_no_thread_level(vm: &Vm) -> Outcome {
    try_thread_level(vm, |name| name == "VirtualThreadStart")
}

/// The remaining events can be enabled for one thread too.
#[jvm_test(on_load = take_all, covers = ["SetEventNotificationMode"])]
fn unlisted_events_have_a_thread_level(vm: &Vm) -> Outcome {
    try_thread_level(vm, |name| NOT_FROM_BYTECODE.contains(&name))
}

/// A thread that has not started or has ended gives `THREAD_NOT_ALIVE`, and a number outside the
/// range of the events `INVALID_EVENT_TYPE`, both to enabling and to disabling.
#[jvm_test(guest = "events.Waiter", covers = ["SetEventNotificationMode"])]
fn dead_threads_and_unknown_events_are_refused(vm: &Vm) -> Outcome {
    for enable in [true, false] {
        for maker in ["unstartedThread", "endedThread"] {
            let thread: Thread = vm.call(maker, ())?;
            let result = vm.set_event_notification_mode(enable, ThreadEnd::KIND.number, &thread);
            check_err!(result, THREAD_NOT_ALIVE, "the mode {enable} for the {maker}");
        }
        let known = EVENTS.iter().filter(|event| event.since <= vm.release());
        let next = known.map(|event| event.number + 1).max().filter(|_| vm.release() <= 28);
        // A JVM may number its extension events from there on.
        let extensions = vm.get_extension_events()?;
        let next = next.filter(|number| extensions.iter().all(|event| event.index != *number));
        for number in [i32::MIN, -1, 0, 1, 128, 256 + 52, i32::MAX].into_iter().chain(next) {
            let result = vm.set_event_notification_mode(enable, number, None);
            check_err!(result, INVALID_EVENT_TYPE, "the mode {enable} for the event {number}");
        }
    }
    Ok(())
}

/// The unused numbers between the events give `INVALID_EVENT_TYPE`.
#[jvm_test(covers = ["SetEventNotificationMode"])]
fn gaps_between_events_are_refused(vm: &Vm) -> Outcome {
    let numbers = VMInit::KIND.number..VMObjectAlloc::KIND.number;
    let gaps = numbers.filter(|&number| EVENTS.iter().all(|event| event.number != number));
    Findings::of(gaps, |number| {
        let result = vm.set_event_notification_mode(true, number, None);
        check_err!(result, INVALID_EVENT_TYPE, "enabling the event {number}");
        Ok(())
    })
}

/// The modes 1 and 0 are accepted. Whether any other is refused is observed.
#[jvm_test(covers = ["SetEventNotificationMode"])]
fn unknown_modes_are_observed(vm: &Vm) -> Outcome {
    // SAFETY: an error code is specified for an unknown mode.
    let set = |mode| unsafe {
        vm.raw.SetEventNotificationMode(mode, ThreadEnd::KIND.number, std::ptr::null_mut())
    };
    [1, 0].into_iter().try_for_each(set)?;
    for mode in [2, -1] {
        observe_err!(vm, set(mode), ILLEGAL_ARGUMENT, "SetEventNotificationMode(mode={mode})");
    }
    Ok(())
}
