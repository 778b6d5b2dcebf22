//! The steps that hold several answers against each other.

use super::occasion::{Occasion, Source};
use super::play::Stage;
use jvm_conform_case::agent::Frame;
use jvm_conform_case::agent::sys::jobject;
use jvm_conform_case::prelude::*;

const MOST_FRAMES: i32 = 64;
/// The events whose method is the current one.
const OF_THE_TOP_FRAME: [&str; 8] = [
    "SingleStep",
    "Breakpoint",
    "MethodEntry",
    "MethodExit",
    "FramePop",
    "ExceptionCatch",
    "FieldAccess",
    "FieldModification",
];

/// An event comes on its own thread, and at the place where that thread is.
pub fn event(stage: &Stage, occasion: &Occasion) -> Outcome {
    let (vm, name) = (stage.vm, occasion.name);
    // SAFETY: the word is null or the event's thread.
    if let Some(thread) = unsafe { Object::from_borrowed(occasion.thread as jobject) }? {
        let current = vm.get_current_thread()?;
        let is_own = thread == current;
        stage.note(
            Some(&format!("thread of {name}")),
            is_own.then_some(()).ok_or_else(|| Failure::check("it is not the current one")),
        );
    }
    if OF_THE_TOP_FRAME.contains(&name) {
        stage.note(Some(&format!("place of {name}")), place(&vm, occasion));
    }
    Ok(())
}

fn place(vm: &Vm, occasion: &Occasion) -> Outcome {
    let Frame { method, location } = vm.get_frame_location(None, 0)?;
    // Another thread may have redefined the class meanwhile.
    if method.raw() as usize != occasion.method && !vm.is_method_obsolete(method)? {
        fail!("the top frame is of another method, {}", vm.get_method_name(method)?.name);
    }
    let has_location = Source::named(occasion.name).is_some_and(|source| source.has("location"));
    if has_location && location >= 0 {
        check_eq!(occasion.location as i64, location, "its location");
    }
    Ok(())
}

/// All functions show the same stack and the same monitors of a thread that stands still.
pub fn thread(stage: &Stage, thread: Option<&Thread>) -> Outcome {
    let vm = stage.vm;
    let locations = |frames: Vec<Frame>| Vec::from_iter(frames.iter().map(|frame| frame.location));
    let trace = |start| vm.get_stack_trace(thread, start, MOST_FRAMES).map(locations);
    let Ok(whole) = trace(0) else { return Ok(()) };
    let compare = |rule, answer: agent::Result<Vec<i64>>, expected: &[i64]| {
        let check = || {
            check_eq!(trace(0)?, whole, "the stack of a thread that stands still");
            check_eq!(answer?, expected, "the locations");
            Ok(())
        };
        stage.note(Some(rule), check());
    };
    let count = vm.get_frame_count(thread)?.min(MOST_FRAMES);
    let singly = (0..count).map(|depth| Ok(vm.get_frame_location(thread, depth)?.location));
    compare("frames one by one", singly.collect(), &whole);
    if (2..MOST_FRAMES as usize).contains(&whole.len()) {
        compare("frames from a depth", trace(1), &whole[1..]);
    }
    let own = thread.cloned().map_or_else(|| vm.get_current_thread(), Ok)?;
    let listed = vm.get_thread_list_stack_traces(&[own], MOST_FRAMES);
    compare(
        "frames in a list",
        listed.map(|mut stacks| locations(stacks.remove(0).frames)),
        &whole,
    );
    // The scenario may lack the capabilities.
    if let (Ok(owned), Ok(at_depths)) =
        (vm.get_owned_monitor_info(thread), vm.get_owned_monitor_stack_depth_info(thread))
    {
        let check = || {
            check_eq!(at_depths.len(), owned.len(), "their number");
            check!(at_depths.iter().all(|it| owned.contains(&it.monitor)), "they are other ones");
            Ok(())
        };
        stage.note(Some("monitors with depths"), check());
    }
    Ok(())
}
