//! `NotifyFramePop`, `ClearAllFramePops` and the `FramePop` event.

use crate::support::compiled::Proof;
use crate::support::listing::{Listing, Place, place_of};
use crate::support::trace::{Seen, Trace};
use crate::support::worker::{Subject, Worker, at_dead_end, lifeless_threads, rehearse_task};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

// The depths of the frames of `Nest` at a checkpoint. `recurse` has three.
const INNER: i32 = 1;
const MIDDLE_RECURSION: i32 = 3;
const OUTER: i32 = 5;
/// The task returns through its frames, throws through them, and returns again.
const DESCENTS: usize = 3;

fn popped(method: &str) -> Seen {
    Seen::Pop(method.to_owned(), false)
}

/// Just the frames that were asked for are reported, once each, while they are still on top, and
/// with whether they returned or threw.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "frame_pops.Nest",
    capabilities = [can_generate_frame_pop_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit], subject = [Current, Suspended, SuspendedVirtual]),
    covers = ["NotifyFramePop", "FramePop"],
)]
fn requested_frames_are_reported(vm: &Vm, tier: Tier, subject: Subject) -> Outcome {
    rehearse_task(vm, tier)?;
    let pops = vm.record(|env, pop: FramePop| {
        let top = env.get_frame_location(None, 0)?;
        let place = Place::new(env, pop.method, top.location)?;
        Ok(Some((pop.thread, env.get_frame_count(None)?, (place, pop.was_popped_by_exception))))
    })?;
    let heights = Recorder::new("requests");
    let requested = heights.clone();
    let thread = subject.at_checkpoints(vm, DESCENTS, move |vm, stop| {
        // The first requests take `run` out of its compiled code for good.
        if let Some(outermost) = ["run", "outer"].get(stop.index) {
            tier.prove_frames(vm, &stop.worker, outermost)?;
        }
        for depth in [INNER, MIDDLE_RECURSION, OUTER].into_iter().filter(|_| stop.index < 2) {
            vm.notify_frame_pop(stop.thread(), depth)?;
            requested.push(vm.get_frame_count(stop.thread())? - depth);
        }
        Ok(())
    })?;
    let outer = Listing::of(vm, "outer")?;
    let expected = [
        (place_of(vm, "inner", Opcode::IRETURN)?, false),
        (place_of(vm, "recurse", Opcode::IRETURN)?, false),
        (outer.first(Opcode::IRETURN)?, false),
        (place_of(vm, "inner", Opcode::ATHROW)?, true),
        (Listing::of(vm, "recurse")?.nth(Opcode::INVOKESTATIC, 1)?, true),
        (outer.nth(Opcode::IRETURN, 1)?, false),
    ];
    let pops = pops.take();
    check_eq!(pops.iter().map(|pop| pop.2.clone()).collect::<Vec<_>>(), expected, "the pops");
    check_eq!(pops.iter().map(|pop| pop.1).collect::<Vec<_>>(), heights.take(), "their heights");
    check!(pops.iter().all(|pop| pop.0 == thread), "an event names another thread");
    Ok(())
}

/// A frame that returns while the event is disabled is not reported, and its request ends with it.
#[jvm_test(
    guest = "frame_pops.Nest",
    capabilities = [can_generate_frame_pop_events],
    covers = ["NotifyFramePop", "FramePop"],
)]
fn request_ends_with_its_frame(vm: &Vm) -> Outcome {
    let trace = Trace::new(vm)?;
    vm.enable::<FramePop>(None)?;
    let thread = Subject::Current.at_checkpoints(vm, DESCENTS, |vm, stop| {
        match stop.index {
            0 => vm.notify_frame_pop(None, INNER).and_then(|()| vm.disable::<FramePop>(None)),
            1 => vm.enable::<FramePop>(None),
            _ => vm.notify_frame_pop(None, OUTER),
        }?;
        Ok(())
    })?;
    trace.expect(&thread, &[popped("outer")], "after a pop that was not reported")
}

/// Suspends a parked worker, and asks to be told when it leaves the method in which it is parked.
fn request_while_parked(vm: &Vm, worker: &Worker) -> Outcome {
    vm.suspend_thread(&worker.thread)?;
    let stack = Place::of_all(**vm, &vm.get_stack_trace(&worker.thread, 0, 100)?)?;
    let Some(depth) = stack.iter().position(|place| place.method == "awaitRelease") else {
        fail!("the worker is not parked: {stack:?}");
    };
    Ok(vm.notify_frame_pop(&worker.thread, depth as i32)?)
}

fn trace_of_workers(vm: &Vm) -> Outcome<Trace> {
    let method = Object::find_class("frames/Worker")?.method("awaitRelease")?;
    Ok(Trace::including(vm, vec![method.id()])?)
}

/// A request belongs to one thread, even a parked one, and the event comes only where it is
/// enabled.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "frame_pops.Nest",
    capabilities = [can_generate_frame_pop_events, can_suspend],
    each(kind = [Platform, Virtual]),
    covers = ["NotifyFramePop", "FramePop"],
)]
fn request_belongs_to_one_thread(vm: &Vm, kind: ThreadKind) -> Outcome {
    let trace = trace_of_workers(vm)?;
    let parked = || Worker::parked(vm, kind);
    let (both, only_requested, only_enabled) = (parked()?, parked()?, parked()?);
    vm.enable::<FramePop>(Some(&both.thread))?;
    vm.enable::<FramePop>(Some(&only_enabled.thread))?;
    for worker in [&both, &only_requested] {
        request_while_parked(vm, worker)?;
        vm.resume_thread(&worker.thread)?;
    }
    [only_enabled, only_requested].iter().try_for_each(Worker::finish)?;
    both.finish()?;
    trace.expect(&both.thread, &[popped("awaitRelease")], "with three threads")
}

/// A request needs a Java frame of a thread that is current or suspended.
#[jvm_test(
    guest = "frame_pops.Nest",
    capabilities = [can_generate_frame_pop_events, can_suspend],
    covers = ["NotifyFramePop"],
)]
fn requests_that_are_refused(vm: &Vm) -> Outcome {
    let trace = Trace::new(vm)?;
    vm.enable::<FramePop>(None)?;
    for thread in &lifeless_threads()? {
        check_err!(vm.notify_frame_pop(thread, 0), THREAD_NOT_ALIVE);
    }
    let parked = Worker::parked(vm, vm.subjects())?;
    check_err!(vm.notify_frame_pop(&parked.thread, 1), THREAD_NOT_SUSPENDED);
    for subject in [Subject::Current, Subject::Suspended] {
        let thread = subject.at_checkpoints(vm, DESCENTS, |vm, stop| {
            let count = vm.get_frame_count(stop.thread())?;
            check_err!(vm.notify_frame_pop(stop.thread(), 0), OPAQUE_FRAME);
            check_err!(vm.notify_frame_pop(stop.thread(), count), NO_MORE_FRAMES);
            Ok(())
        })?;
        trace.expect(&thread, &[], "after refused requests")?;
    }
    at_dead_end(vm, |vm| {
        observe_err!(vm, vm.notify_frame_pop(None, -1), ILLEGAL_ARGUMENT, "negative depth");
        Ok(())
    })
}

/// Clearing removes all requests of the thread, after which a frame can be asked for again; before
/// it, that is a duplicate.
#[jvm_test(
    requires = "jdk >= 25",
    guest = "frame_pops.Nest",
    capabilities = [can_generate_frame_pop_events],
    each(subject = [Current, SuspendedVirtual]),
    covers = ["ClearAllFramePops", "NotifyFramePop", "FramePop"],
)]
fn clearing_removes_all_requests(vm: &Vm, subject: Subject) -> Outcome {
    let trace = Trace::new(vm)?;
    vm.enable::<FramePop>(None)?;
    let thread = subject.at_checkpoints(vm, DESCENTS, |vm, stop| {
        vm.clear_all_frame_pops(stop.thread())?;
        for depth in INNER..=OUTER {
            vm.notify_frame_pop(stop.thread(), depth)?;
        }
        check_err!(vm.notify_frame_pop(stop.thread(), MIDDLE_RECURSION), DUPLICATE);
        vm.clear_all_frame_pops(stop.thread())?;
        if stop.index == DESCENTS - 1 {
            vm.notify_frame_pop(stop.thread(), MIDDLE_RECURSION)?;
        }
        Ok(())
    })?;
    trace.expect(&thread, &[popped("recurse")], "after clearing")
}

/// Clearing leaves the requests of other threads, and needs a thread that is current or suspended.
#[jvm_test(
    requires = "jdk >= 25",
    assumes = [NoObsoleteMethods],
    guest = "frame_pops.Nest",
    capabilities = [can_generate_frame_pop_events, can_suspend],
    covers = ["ClearAllFramePops"],
)]
fn clearing_is_for_one_thread(vm: &Vm) -> Outcome {
    let trace = trace_of_workers(vm)?;
    vm.enable::<FramePop>(None)?;
    let parked = || Worker::parked(vm, vm.subjects());
    let (cleared, kept) = (parked()?, parked()?);
    request_while_parked(vm, &cleared)?;
    request_while_parked(vm, &kept)?;
    vm.clear_all_frame_pops(&cleared.thread)?;
    vm.resume_thread(&cleared.thread)?;
    vm.resume_thread(&kept.thread)?;
    check_err!(vm.clear_all_frame_pops(&kept.thread), THREAD_NOT_SUSPENDED);
    for thread in &lifeless_threads()? {
        check_err!(vm.clear_all_frame_pops(thread), THREAD_NOT_ALIVE);
    }
    cleared.finish()?;
    kept.finish()?;
    trace.expect(&kept.thread, &[popped("awaitRelease")], "after clearing for another thread")
}
