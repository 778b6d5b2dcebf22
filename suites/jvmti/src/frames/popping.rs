//! `PopFrame`.

use crate::early_return::{expect_error, opaque_or};
use crate::support::compiled::Proof;
use crate::support::listing::Listing;
use crate::support::trace::Trace;
use crate::support::worker::{Subject, Worker, lifeless_threads};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// What `Retry.attempt` returns at its third call, having changed its arguments each time.
const THIRD_RESULT: i64 = (5 + 3) + (1 << 43);

/// The tier is the caller's, since a method with a breakpoint is interpreted.
fn pop_twice(vm: &Vm, subject: Subject, tier: Tier) -> Outcome<Thread> {
    Listing::of(vm, "attempt")?.break_at(vm, Opcode::INVOKESTATIC)?;
    let thread = subject.at_breakpoints(vm, 3, move |vm, stop| {
        if stop.index == 0 {
            tier.prove_frame(vm, &stop.worker, "run")?;
        }
        if stop.index < 2 {
            vm.pop_frame(&stop.worker)?;
        }
        Ok(())
    })?;
    check_eq!(vm.get::<i32>("attempts")?, 3, "the number of calls");
    check_eq!(vm.get::<i32>("cleanups")?, 1, "the number of runs of the finally block");
    check_eq!(vm.get::<i64>("result")?, 1000 + THIRD_RESULT, "the caller's result");
    check!(!vm.get::<bool>("holdsLock")?, "the thread kept a lock of a popped frame");
    Ok(thread)
}

/// A popped call is made again, with the arguments as the method left them and the rest of the
/// caller's operands intact. Its locks are released, and its finally blocks do not run.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "frames.Retry",
    capabilities = [can_pop_frame, can_generate_breakpoint_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit], subject = [Suspended, SuspendedVirtual]),
    covers = ["PopFrame"],
)]
fn popped_call_is_made_again(vm: &Vm, tier: Tier, subject: Subject) -> Outcome {
    pop_twice(vm, subject, tier).map(drop)
}

/// A thread may pop its own frame.
#[jvm_test(
    requires = "jdk >= 17",
    assumes = [NoOtherTransformer],
    guest = "frames.Retry",
    capabilities = [can_pop_frame, can_generate_breakpoint_events, can_get_bytecodes],
    covers = ["PopFrame"],
)]
fn thread_pops_its_own_frame(vm: &Vm) -> Outcome {
    pop_twice(vm, Subject::Current, Tier::Interpreted).map(drop)
}

/// A popped frame causes neither `MethodExit` nor the `FramePop` that was requested for it, and
/// the request does not pass to the next call.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "frames.Retry",
    capabilities = [
        can_pop_frame, can_suspend, can_generate_breakpoint_events, can_get_bytecodes,
        can_generate_method_entry_events, can_generate_method_exit_events,
        can_generate_frame_pop_events,
    ],
    covers = ["PopFrame", "FramePop", "MethodEntry", "MethodExit"],
)]
fn popping_causes_no_event(vm: &Vm) -> Outcome {
    let trace = Trace::new(vm)?;
    Listing::of(vm, "attempt")?.break_at(vm, Opcode::INVOKESTATIC)?;
    trace.switch(true, &[MethodEntry::KIND, MethodExit::KIND, FramePop::KIND], None)?;
    let thread = Subject::Suspended.at_breakpoints(vm, 3, |vm, stop| {
        if stop.index < 2 {
            vm.notify_frame_pop(stop.thread(), 0)?;
            vm.pop_frame(&stop.worker)?;
        }
        Ok(())
    })?;
    vm.snapshot(trace.lines(&thread)?)
}

/// A thread that was suspended anywhere in a loop can have that frame popped, even an inlined one.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_pop_frame, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["PopFrame"],
)]
fn running_frame_is_popped(vm: &Vm, tier: Tier) -> Outcome {
    let worker = Worker::spinning(vm, tier)?;
    vm.suspend_thread(&worker.thread)?;
    vm.pop_frame(&worker.thread)?;
    vm.run("stop", ())?;
    vm.resume_thread(&worker.thread)?;
    worker.finish()?;
    check_eq!(vm.get::<i32>("entries")?, 2, "the number of calls");
    check_eq!(vm.get::<i64>("result")?, vm.get::<i64>("seed")? + 1, "the caller's result");
    Ok(())
}

/// No frame is popped that is native, has a native caller or has none, nor one of a thread that is
/// running or not alive.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_pop_frame, can_suspend, can_generate_breakpoint_events],
    covers = ["PopFrame"],
)]
fn frames_that_cannot_be_popped(vm: &Vm) -> Outcome {
    for thread in &lifeless_threads()? {
        check_err!(vm.pop_frame(thread), THREAD_NOT_ALIVE);
    }
    let refuse = |thread: &Thread, code, subject| {
        let answer = vm.pop_frame(thread);
        let code = opaque_or(vm, &answer, code)?;
        expect_error(answer, code, subject)
    };
    let running = Worker::parked(vm, vm.subjects())?;
    refuse(&running.thread, Code::THREAD_NOT_SUSPENDED, "popping in a running thread")?;
    let alone: Thread = vm.call("spinAlone", ())?;
    vm.suspend_thread(&alone)?;
    // A JVM may show frames of its own below `run`.
    if vm.get_frame_count(&alone)? == 1 {
        refuse(&alone, Code::NO_MORE_FRAMES, "popping the only frame")?;
    }

    let expect_opaque = |vm: &Vm, stop: &crate::support::worker::Stop| {
        check_err!(vm.pop_frame(&stop.worker), OPAQUE_FRAME);
        Ok(())
    };
    vm.run("stopAtCheckpoint", ())?;
    Subject::Suspended.at_checkpoints(vm, 1, expect_opaque)?;
    let called_natively = vm.method("stop")?;
    vm.set_breakpoint(called_natively.id(), 0)?;
    vm.at_checkpoints(move |_| Ok(called_natively.call::<()>(())?));
    Subject::Suspended.at_breakpoints(vm, 1, expect_opaque).map(drop)
}
