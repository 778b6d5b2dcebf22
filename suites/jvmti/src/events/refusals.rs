//! What `SetEventNotificationMode` refuses, and what it must not.

use crate::capabilities::take_all;
use crate::universal_errors::answers::{Answers, code_of};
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
    let (thread, mut answers) = (vm.get_current_thread()?, Answers::default());
    for event in
        EVENTS.iter().filter(|event| event.since <= vm.release() && is_selected(event.name))
    {
        let due =
            if ONLY_GLOBAL.contains(&event.name) { Code::ILLEGAL_ARGUMENT } else { Code::NONE };
        let code = code_of(vm.set_event_notification_mode(true, event.number, &thread))?;
        if code != Code::MUST_POSSESS_CAPABILITY {
            answers.expect(event.name, code, due);
        }
    }
    answers.verdict()
}

/// Enabling for one thread is illegal for the events that the specification lists, and works for
/// those that a thread's bytecode causes. The topic `sampling` has `SampledObjectAlloc`.
#[jvm_test(on_load = take_all, covers = ["SetEventNotificationMode"])]
fn listed_events_have_no_thread_level(vm: &Vm) -> Outcome {
    try_thread_level(vm, |name| {
        !["SampledObjectAlloc", "VirtualThreadStart"].contains(&name)
            && !NOT_FROM_BYTECODE.contains(&name)
    })
}

/// `VirtualThreadStart`, like `ThreadStart`, cannot be enabled for one thread.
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
        let next = known.map(|event| event.number + 1).max().filter(|_| vm.release() <= 25);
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
    let mut answers = Answers::default();
    let numbers = VMInit::KIND.number..VMObjectAlloc::KIND.number;
    for number in numbers.filter(|&number| EVENTS.iter().all(|event| event.number != number)) {
        let code = code_of(vm.set_event_notification_mode(true, number, None))?;
        answers.expect(number, code, Code::INVALID_EVENT_TYPE);
    }
    answers.verdict()
}

/// A mode other than enable and disable is illegal.
#[jvm_test(covers = ["SetEventNotificationMode"])]
fn unknown_modes_are_refused(vm: &Vm) -> Outcome {
    for mode in [2, -1] {
        // SAFETY: an error code is specified for such a mode.
        let result = unsafe {
            vm.raw.SetEventNotificationMode(mode, ThreadEnd::KIND.number, std::ptr::null_mut())
        };
        check_err!(result, ILLEGAL_ARGUMENT, "the mode {mode}");
    }
    Ok(())
}
