//! The steps that hold several answers against each other.

use super::occasion::{Occasion, Source};
use super::play::Stage;
use jvm_conform_case::agent::sys::jobject;
use jvm_conform_case::agent::{ClassStatus, Frame, MethodId};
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
    stage.note(Some(&format!("subject of {name}")), subject(&vm, occasion));
    Ok(())
}

/// What an event tells of its class, its object or its handler is so.
fn subject(vm: &Vm, occasion: &Occasion) -> Outcome {
    // SAFETY: each word is null or a reference of the event.
    let [class, object] =
        [occasion.class, occasion.object].map(|it| unsafe { Object::from_borrowed(it as jobject) });
    match (occasion.name, class?, object?) {
        ("ClassPrepare", Some(class), _) => {
            let status = vm.get_class_status(&class)?;
            check!(status.contains(ClassStatus::PREPARED), "the class has {status:?}");
        }
        ("VMObjectAlloc" | "SampledObjectAlloc", Some(class), Some(object)) => {
            check!(object.class()? == class, "the object is of another class");
        }
        ("FieldAccess" | "FieldModification", Some(class), Some(object)) => {
            check!(object.is_instance_of(&class)?, "the object is of another class");
        }
        ("Exception", ..) if occasion.catch_method != 0 => {
            let (frames, mut may_catch) = (vm.get_stack_trace(None, 0, MOST_FRAMES)?, false);
            for Frame { method, .. } in &frames {
                may_catch |= is_or_was(vm, *method, occasion.catch_method)?;
            }
            check!(may_catch || frames.len() == MOST_FRAMES as usize, "no frame has its handler");
        }
        _ => {}
    }
    Ok(())
}

/// Another thread may have redefined the class since the event named the method.
fn is_or_was(vm: &Vm, method: MethodId, named: usize) -> Outcome<bool> {
    Ok(method.raw() as usize == named || vm.is_method_obsolete(method)?)
}

fn place(vm: &Vm, occasion: &Occasion) -> Outcome {
    let Frame { method, location } = vm.get_frame_location(None, 0)?;
    if !is_or_was(vm, method, occasion.method)? {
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
    stage.note(Some("type of a slot"), slots(&vm, thread, count));
    // The scenario may lack the capabilities.
    if let (Ok(owned), Ok(at_depths)) =
        (vm.get_owned_monitor_info(thread), vm.get_owned_monitor_stack_depth_info(thread))
    {
        let check = || {
            if at_depths.len() != owned.len() {
                let again = [
                    vm.get_owned_monitor_info(thread)?.len(),
                    vm.get_owned_monitor_stack_depth_info(thread)?.len(),
                ];
                check!(
                    again == [owned.len(), at_depths.len()],
                    "they change although the thread stands still"
                );
            }
            // Each frame that has locked a monitor may have an entry.
            if vm.is_hotspot()? || at_depths.len() < owned.len() {
                check_eq!(at_depths.len(), owned.len(), "their number");
            }
            check!(at_depths.iter().all(|it| owned.contains(&it.monitor)), "they are other ones");
            Ok(())
        };
        stage.note(Some("monitors with depths"), check());
    }
    Ok(())
}

/// No slot holds both a number and a reference.
fn slots(vm: &Vm, thread: Option<&Thread>, frames: i32) -> Outcome {
    for (depth, slot) in (0..frames.min(3)).flat_map(|depth| (0..4).map(move |slot| (depth, slot)))
    {
        if vm.get_local_int(thread, depth, slot).is_ok_and(|number| number != 0)
            && let Ok(object) = vm.get_local_object(thread, depth, slot)
        {
            let object = if object.is_some() { "an object" } else { "null" };
            fail!("GetLocalInt and GetLocalObject both read it, as a number and as {object}");
        }
    }
    Ok(())
}
