//! Stack frames: `GetStackTrace`, `GetFrameCount` and `GetFrameLocation`. The tools here serve all
//! topics that are about executing code.

mod popping;
mod recalls;
mod snapshots;

use crate::support::compiled::Proof;
use crate::support::listing::{Place, place_of};
use crate::support::worker::{Subject, Worker, factory, lifeless_threads, rehearse_task};
use jvm_conform_case::agent::Frame;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;
use std::ops::Range;

/// More frames than any stack here has.
const ALL_FRAMES: i32 = 5000;

/// The whole stack, on which the three functions must agree.
fn agreed_stack(vm: &Vm, thread: Option<&Thread>) -> Outcome<Vec<Frame>> {
    let stack = vm.get_stack_trace(thread, 0, ALL_FRAMES)?;
    let count = stack.len() as i32;
    check_eq!(vm.get_frame_count(thread)?, count);
    for (depth, frame) in (0..).zip(&stack) {
        let asked = vm.get_frame_location(thread, depth)?;
        check_eq!(asked.method, frame.method, "the method at depth {depth}");
        let excess = asked.location - frame.location;
        check!(excess == 0, "at depth {depth}, the location is {excess} beyond that in the trace");
    }
    check_err!(vm.get_frame_location(thread, count), NO_MORE_FRAMES);
    Ok(stack)
}

/// Checks the frames from each of these starts on, under limits around their number.
fn check_windows(vm: &Vm, thread: Option<&Thread>, stack: &[Frame], starts: Range<i32>) -> Outcome {
    for start in starts {
        let rest = &stack[start.rem_euclid(stack.len() as i32) as usize..];
        for limit in [0, 1, 2, rest.len() - 1, rest.len(), rest.len() + 1] {
            let window = vm.get_stack_trace(thread, start, limit as i32)?;
            check_eq!(window, rest[..limit.min(rest.len())], "{limit} frames from {start}");
        }
    }
    Ok(())
}

/// The stack of the current or of a suspended thread shows each call, inlined or not, latest first
/// and at its invoke instruction, or at -1 in a native method. A trace may begin at any depth in
/// the stack, and its limit cuts off the older frames.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "frames.Chain",
    capabilities = [can_get_bytecodes, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = [Platform, Virtual]),
    covers = ["GetStackTrace", "GetFrameCount", "GetFrameLocation"],
)]
fn stack_shows_each_call(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    for subject in Subject::both(kind) {
        let expected = [
            Place { method: "checkpoint".into(), location: -1 },
            place_of(vm, "inner", Opcode::INVOKESTATIC)?,
            place_of(vm, "middle", Opcode::INVOKESTATIC)?,
            place_of(vm, "outer", Opcode::INVOKEVIRTUAL)?,
            place_of(vm, "run", Opcode::INVOKEVIRTUAL)?,
        ];
        rehearse_task(vm, tier)?;
        subject.at_checkpoints(vm, 1, move |vm, stop| {
            tier.prove_frames(vm, &stop.worker, "run")?;
            let (thread, stack) = (stop.thread(), agreed_stack(vm, stop.thread())?);
            let (places, count) = (Place::of_all(**vm, &stack)?, stack.len() as i32);
            check_eq!(places[..places.len().min(expected.len())], expected, "the top of the stack");
            check_eq!(agreed_stack(vm, Some(&stop.worker))?, stack, "the named thread's stack");
            check_windows(vm, thread, &stack, 0..count)?;
            check_err!(vm.get_frame_location(thread, i32::MAX), NO_MORE_FRAMES);
            let starts = [("at", count), ("below", count + 1), ("far below", i32::MAX)];
            for (place, start) in starts {
                let trace = || vm.get_stack_trace(thread, start, 1);
                observe_err!(
                    vm,
                    trace(),
                    ILLEGAL_ARGUMENT,
                    "{subject:?}: start {place} the bottom"
                );
            }
            let trace = || vm.get_stack_trace(thread, 0, -1);
            observe_err!(vm, trace(), ILLEGAL_ARGUMENT, "{subject:?}: negative limit");
            let frame = || vm.get_frame_location(thread, -1);
            observe_err!(vm, frame(), ILLEGAL_ARGUMENT, "{subject:?}: negative depth");
            Ok(())
        })?;
    }
    Ok(())
}

/// A negative start counts from below the oldest frame.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "frames.Chain",
    capabilities = [can_suspend],
    each(kind = [Platform, Virtual]),
    covers = ["GetStackTrace"],
)]
fn negative_start_counts_from_the_bottom(vm: &Vm, kind: ThreadKind) -> Outcome {
    for subject in Subject::both(kind) {
        subject.at_checkpoints(vm, 1, move |vm, stop| {
            let stack = agreed_stack(vm, stop.thread())?;
            let count = stack.len() as i32;
            check_windows(vm, stop.thread(), &stack, -count..0)?;
            let trace = || vm.get_stack_trace(stop.thread(), -count - 1, 1);
            observe_err!(vm, trace(), ILLEGAL_ARGUMENT, "{subject:?}: start above the top");
            Ok(())
        })?;
    }
    Ok(())
}

/// A stack of thousands of frames is reported whole, though a throwable's would be cut.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "frames.Chain",
    covers = ["GetStackTrace", "GetFrameCount", "GetAllStackTraces", "GetThreadListStackTraces"],
)]
fn deep_stack_is_not_cut(vm: &Vm) -> Outcome {
    const CALLS: i32 = 2100;
    let id = vm.method("recurse")?.id();
    let checked = vm.at_checkpoints(move |vm| {
        let thread = vm.get_current_thread()?;
        let stack = vm.get_stack_trace(None, 0, ALL_FRAMES)?;
        check_eq!(vm.get_frame_count(None)?, stack.len() as i32);
        // The checkpoint is above the calls, and at least `run` below.
        check_within!(stack.len() as i32, CALLS + 2.., "the number of frames");
        check_eq!(stack.iter().filter(|frame| frame.method == id).count() as i32, CALLS);
        let listed = vm.get_thread_list_stack_traces(std::slice::from_ref(&thread), ALL_FRAMES)?;
        check!(listed[0].frames == stack, "GetThreadListStackTraces gives another stack");
        let all = vm.get_all_stack_traces(ALL_FRAMES)?;
        let is_there = all.iter().any(|info| info.thread == thread && info.frames == stack);
        check!(is_there, "GetAllStackTraces gives another stack");
        Ok(())
    });
    vm.run("recurseApart", CALLS)?;
    Ok(checked.only()?)
}

/// The stack of a parked thread can be read without suspending it, and a virtual thread's even
/// though it has no carrier then.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "frames.Postures",
    each(kind = [Platform, Virtual]),
    covers = ["GetStackTrace", "GetFrameCount", "GetFrameLocation"],
)]
fn thread_need_not_be_suspended(vm: &Vm, kind: ThreadKind) -> Outcome {
    let thread = &vm.call::<Vec<Thread>>("start", &factory(kind)?)?[0];
    let stack = agreed_stack(vm, Some(thread))?;
    check_eq!(
        snapshots::guest_methods(vm, &stack)?,
        ["park", "descend"],
        "the list of the guest's frames"
    );
    check_windows(vm, Some(thread), &stack, 0..stack.len() as i32)
}

/// A negative start works on a virtual thread that has left its carrier.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "frames.Postures",
    each(kind = [Virtual]),
    covers = ["GetStackTrace"],
)]
fn negative_start_in_a_parked_thread(vm: &Vm, kind: ThreadKind) -> Outcome {
    let thread = &vm.call::<Vec<Thread>>("start", &factory(kind)?)?[0];
    let stack = agreed_stack(vm, Some(thread))?;
    check_windows(vm, Some(thread), &stack, -(stack.len() as i32)..0)
}

/// A thread that is not alive has no stack to ask for, and one that is just starting has an empty
/// one, from which nothing can return.
#[jvm_test(
    guest = "frames.Chain",
    capabilities = [can_force_early_return],
    covers = [
        "GetStackTrace", "GetFrameCount", "GetFrameLocation", "ForceEarlyReturnObject",
        "ForceEarlyReturnInt", "ForceEarlyReturnLong", "ForceEarlyReturnFloat",
        "ForceEarlyReturnDouble", "ForceEarlyReturnVoid",
    ],
)]
fn threads_without_frames(vm: &Vm) -> Outcome {
    for thread in &lifeless_threads()? {
        check_err!(vm.get_stack_trace(thread, 0, 1), THREAD_NOT_ALIVE);
        check_err!(vm.get_frame_count(thread), THREAD_NOT_ALIVE);
        check_err!(vm.get_frame_location(thread, 0), THREAD_NOT_ALIVE);
    }
    let own_vm = *vm;
    let check_empty = move || {
        check_eq!(agreed_stack(&own_vm, None)?, []);
        for start in [1, -1] {
            let trace = || own_vm.get_stack_trace(None, start, 1);
            observe_err!(own_vm, trace(), ILLEGAL_ARGUMENT, "start {start} in an empty stack");
        }
        crate::early_return::expect_refusal(&own_vm, None, Code::NO_MORE_FRAMES)
    };
    // A virtual thread has frames from its start on.
    let worker = Worker::new(vm, ThreadKind::Platform)?;
    let thread = worker.thread.clone();
    let starts =
        vm.record(move |_, start: ThreadStart| Ok((start.thread == thread).then(check_empty)))?;
    worker.finish()?;
    starts.only()?
}
