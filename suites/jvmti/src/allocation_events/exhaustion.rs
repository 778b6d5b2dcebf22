//! `ResourceExhausted`, provoked within limits of the JVM that spare the machine.

use crate::support::compiled::Proof;
use jvm_conform_case::agent::Arguments;
use jvm_conform_case::prelude::*;
use std::thread::{ThreadId, current};

const OOM_ERROR: i32 = 0x1;
const JAVA_HEAP: i32 = 0x2;
const THREADS: i32 = 0x4;

/// Four times the heap of the cases.
const TOO_LONG: i32 = 64 << 20;

/// The thread of each event, its flags and its description.
type Events = Recorder<(ThreadId, i32, Option<String>)>;

fn record(vm: &Vm) -> Outcome<Events> {
    Ok(vm.record(|_, e: ResourceExhausted| Ok(Some((current().id(), e.flags, e.description))))?)
}

/// Has the guest run into an `OutOfMemoryError`, and returns the flags of the events that came
/// before it was caught. Each must be in this thread, and have a description.
fn provoke(vm: &Vm, events: &Events, method: &str, limit: impl Arguments) -> Outcome<Vec<i32>> {
    let reader = events.clone();
    let when_caught = vm.at_checkpoints(move |_| Ok(reader.take()));
    check!(vm.call::<bool>(method, limit)?, "{method} threw no OutOfMemoryError");
    check_eq!(events.take(), [], "the events after the error was caught");
    let mut all_flags = Vec::new();
    for (thread, flags, description) in when_caught.only()? {
        check_eq!(thread, current().id(), "the event's thread");
        check!(description.is_some_and(|text| !text.is_empty()), "the event has no description");
        all_flags.push(flags);
    }
    Ok(all_flags)
}

/// An allocation that does not fit into the heap sends one event before its `OutOfMemoryError`.
/// One that fits sends none, and nor does any once the event is disabled.
#[jvm_test(
    requires = "gc.reclaims",
    assumes = [Unset("ExitOnOutOfMemoryError"), Unset("CrashOnOutOfMemoryError")],
    guest = "allocation_events.Exhauster",
    flags = ["-Xmx16m"],
    capabilities = [can_generate_resource_exhaustion_heap_events],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["ResourceExhausted"],
)]
fn full_heap_is_reported(vm: &Vm, tier: Tier) -> Outcome {
    let events = record(vm)?;
    for method in ["bytes", "references", "bytes"] {
        check!(!vm.call::<bool>(method, 1000)?, "a small array did not fit");
        tier.prove_code(vm, &[method])?;
        let flags = provoke(vm, &events, method, TOO_LONG)?;
        check_eq!(flags, [OOM_ERROR | JAVA_HEAP], "the flags for {method} in {tier:?} code");
    }
    vm.disable::<ResourceExhausted>(None)?;
    check_eq!(provoke(vm, &events, "bytes", TOO_LONG)?, [], "the events after disabling");
    Ok(())
}

/// A thread that cannot be created, since its stack is larger than any address space, sends one
/// event before its `OutOfMemoryError`.
#[jvm_test(
    requires = "vm.hotspot & os.linux",
    guest = "allocation_events.Exhauster",
    capabilities = [can_generate_resource_exhaustion_threads_events],
    covers = ["ResourceExhausted"],
)]
fn failed_thread_creation_is_reported(vm: &Vm) -> Outcome {
    let events = record(vm)?;
    check!(!vm.call::<bool>("thread", 1_i64 << 20)?, "an ordinary thread did not start");
    check_eq!(provoke(vm, &events, "thread", 1_i64 << 60)?, [OOM_ERROR | THREADS]);
    Ok(())
}

/// HotSpot also reports a full metaspace and an array that is longer than it supports. Both end in
/// an `OutOfMemoryError`, and neither is a lack of heap or of threads.
#[jvm_test(
    requires = "vm.hotspot & gc.reclaims",
    assumes = [NoOtherJavaCode, Unset("ExitOnOutOfMemoryError"), Unset("CrashOnOutOfMemoryError")],
    guest = "allocation_events.Exhauster",
    flags = ["-Xmx64m", "-XX:MetaspaceSize=12m", "-XX:MaxMetaspaceSize=12m"],
    covers = ["ResourceExhausted"],
)]
fn other_limits_are_reported(vm: &Vm) -> Outcome {
    let events = record(vm)?;
    check_eq!(provoke(vm, &events, "bytes", i32::MAX)?, [OOM_ERROR], "the flags for the array");
    // The JDK may try to load another class on its way out.
    let mut flags = provoke(vm, &events, "classes", 100_000)?;
    flags.dedup();
    check_eq!(flags, [OOM_ERROR], "the flags for metaspace");
    Ok(())
}
