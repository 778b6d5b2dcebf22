//! Stack frames: `GetStackTrace`, `GetFrameCount` and `GetFrameLocation`. The tools here serve all
//! topics that are about executing code.

pub(crate) mod listing;
mod popping;
mod snapshots;
pub(crate) mod trace;
pub(crate) mod worker;

use jvm_conform_case::agent::Frame;
use jvm_conform_case::prelude::*;
use listing::{Place, op, place_of};
use worker::{Subject, ThreadKind, Worker, lifeless_threads};

/// More frames than any stack here has.
const ALL_FRAMES: i32 = 5000;

/// The whole stack, on which the three functions must agree.
fn agreed_stack(vm: &Vm, thread: Option<&Thread>) -> Outcome<Vec<Frame>> {
    let stack = vm.get_stack_trace(thread, 0, ALL_FRAMES)?;
    let count = stack.len() as i32;
    check_eq!(vm.get_frame_count(thread)?, count);
    for (depth, frame) in (0..).zip(&stack) {
        check_eq!(vm.get_frame_location(thread, depth)?, *frame, "the frame at depth {depth}");
    }
    check_err!(vm.get_frame_location(thread, count), NO_MORE_FRAMES);
    Ok(stack)
}

/// A stack shows each call, inlined or not, latest first and at its invoke instruction. A native
/// method's location is -1.
#[jvm_test(
    guest = "frames.Chain",
    capabilities = [can_get_bytecodes],
    each(tier = [Interpreted, C2], subject = [Current, Suspended, SuspendedVirtual]),
    covers = ["GetStackTrace", "GetFrameCount", "GetFrameLocation"],
)]
fn stack_shows_each_call(vm: &Vm, tier: Tier, subject: Subject) -> Outcome {
    let _ = tier;
    let expected = [
        Place { method: "checkpoint".into(), location: -1 },
        place_of(vm, "inner", op::INVOKESTATIC)?,
        place_of(vm, "middle", op::INVOKESTATIC)?,
        place_of(vm, "outer", op::INVOKEVIRTUAL)?,
        place_of(vm, "run", op::INVOKEVIRTUAL)?,
    ];
    subject.at_checkpoints(vm, 1, move |vm, stop| {
        let stack = Place::of_all(**vm, &agreed_stack(vm, stop.thread())?)?;
        check_eq!(stack.get(..expected.len()), Some(&expected[..]), "the top of the stack");
        check_eq!(vm.get_frame_count(&stop.worker)?, stack.len() as i32);
        Ok(())
    })?;
    Ok(())
}

/// `start_depth` counts from the top, or from below the oldest frame if it is negative, and
/// `max_frame_count` cuts off the older frames. A start outside the stack is illegal.
#[jvm_test(
    guest = "frames.Chain",
    each(subject = [Current, Suspended, CurrentVirtual]),
    covers = ["GetStackTrace", "GetFrameLocation"],
)]
fn start_and_limit_select_frames(vm: &Vm, subject: Subject) -> Outcome {
    subject.at_checkpoints(vm, 1, |vm, stop| {
        let thread = stop.thread();
        let stack = agreed_stack(vm, thread)?;
        let count = stack.len() as i32;
        for start in -count..count {
            let rest = &stack[start.rem_euclid(count) as usize..];
            for limit in [0, 1, 2, rest.len() - 1, rest.len(), rest.len() + 1] {
                let window = vm.get_stack_trace(thread, start, limit as i32)?;
                check_eq!(window, rest[..limit.min(rest.len())], "{limit} frames from {start}");
            }
        }
        for start in [count, count + 1, i32::MAX, -count - 1] {
            check_err!(vm.get_stack_trace(thread, start, 1), ILLEGAL_ARGUMENT, "start {start}");
        }
        check_err!(vm.get_stack_trace(thread, 0, -1), ILLEGAL_ARGUMENT);
        check_err!(vm.get_frame_location(thread, -1), ILLEGAL_ARGUMENT);
        check_err!(vm.get_frame_location(thread, i32::MAX), NO_MORE_FRAMES);
        Ok(())
    })?;
    Ok(())
}

/// A stack of thousands of frames is reported whole, though a throwable's would be cut.
#[jvm_test(
    guest = "frames.Chain",
    covers = ["GetStackTrace", "GetFrameCount", "GetAllStackTraces", "GetThreadListStackTraces"],
)]
fn deep_stack_is_not_cut(vm: &Vm) -> Outcome {
    const CALLS: i32 = 2100;
    let (shallow, recurse) = (vm.get_frame_count(None)?, vm.method("recurse")?);
    let id = recurse.id();
    let checked = vm.at_checkpoints(move |vm| {
        let thread = vm.get_current_thread()?;
        let stack = vm.get_stack_trace(None, 0, ALL_FRAMES)?;
        check_eq!(vm.get_frame_count(None)?, shallow + CALLS + 1);
        check_eq!(stack.len() as i32, shallow + CALLS + 1);
        check_eq!(stack.iter().filter(|frame| frame.method == id).count() as i32, CALLS);
        let listed = vm.get_thread_list_stack_traces(std::slice::from_ref(&thread), ALL_FRAMES)?;
        check!(listed[0].frames == stack, "GetThreadListStackTraces gives another stack");
        let all = vm.get_all_stack_traces(ALL_FRAMES)?;
        let is_there = all.iter().any(|info| info.thread == thread && info.frames == stack);
        check!(is_there, "GetAllStackTraces gives another stack");
        Ok(())
    });
    recurse.call::<()>(CALLS)?;
    Ok(checked.only()?)
}

/// The stack of a parked thread can be read without suspending it, and a virtual thread's even
/// though it has no carrier then.
#[jvm_test(
    guest = "frames.Postures",
    each(kind = [Platform, Virtual]),
    covers = ["GetStackTrace", "GetFrameCount", "GetFrameLocation"],
)]
fn thread_need_not_be_suspended(vm: &Vm, kind: ThreadKind) -> Outcome {
    let thread = &vm.call::<Vec<Thread>>("start", &kind.factory()?)?[0];
    let stack = agreed_stack(vm, Some(thread))?;
    check_eq!(snapshots::guest_methods(vm, &stack)?, ["park", "descend"]);
    check_eq!(vm.get_stack_trace(thread, 1, 2)?, stack[1..3]);
    check_eq!(vm.get_stack_trace(thread, -2, 1)?, [stack[stack.len() - 2]]);
    Ok(())
}

/// A thread that is not alive has no stack to ask for, and one that is just starting has an empty
/// one, from which nothing can return.
#[jvm_test(
    requires = "vm.hotspot",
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
        check_err!(own_vm.get_stack_trace(None, 1, 1), ILLEGAL_ARGUMENT);
        check_err!(own_vm.get_stack_trace(None, -1, 1), ILLEGAL_ARGUMENT);
        crate::early_return::expect_refusal(&own_vm, None, Code::NO_MORE_FRAMES)
    };
    let starts = vm.record(move |_, start: ThreadStart| Ok(Some((start.thread, check_empty()))))?;
    let worker = Worker::ready(vm, ThreadKind::Platform)?;
    match starts.take().into_iter().find(|(thread, _)| *thread == worker.thread) {
        Some((_, outcome)) => outcome,
        None => fail!("the thread's start was not reported"),
    }
}
