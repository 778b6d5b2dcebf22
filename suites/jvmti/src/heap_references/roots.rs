//! The heap roots, and what is said about those on a stack.

use super::compiled::compiled_after_warm_up;
use crate::heap_iteration::Walk;
use crate::support::compiled::Proof;
use crate::support::scene::{Scene, about, check_lines, find};
use jvm_conform_case::agent::{
    Frame, HeapCallbacks, HeapDetail, HeapFilter, HeapQuery, HeapReferenceKind, HeapReferrer,
    HeapRootFrame, HeapVisit, Jni,
};
use jvm_conform_case::prelude::*;
use std::mem::discriminant;
use std::sync::Arc;

pub const THREAD_TAG: i64 = 0x7654_3210_fedc_ba98;

/// The local variables of `Stacks`: the object, the method and the slot.
pub const LOCALS: [(&str, &str, i32); 2] = [("inInner", "inner", 2), ("inOuter", "outer", 0)];

/// The depth and the frame of a method of the guest.
pub fn frame_of(vm: &Vm, thread: &Thread, method: &str) -> Outcome<(i32, Frame)> {
    let id = vm.method(method)?.id();
    let mut frames = (0..).zip(vm.get_stack_trace(thread, 0, 100)?);
    let Some(found) = frames.find(|(_, frame)| frame.method == id) else {
        fail!("the thread is not in {method}")
    };
    Ok(found)
}

/// Makes a JNI local reference, which lasts until the current native method returns.
pub fn hold_locally(object: &Object) -> Outcome {
    let env = Jni::current()?.pointer();
    // SAFETY: the environment is this thread's, and the reference is valid.
    let local = unsafe { ((**env).v1_6.NewLocalRef)(env, object.raw()) };
    check!(!local.is_null(), "NewLocalRef gave null");
    Ok(())
}

/// The roots that refer to the object with this tag.
fn roots_of(vm: &Vm, tag: i64) -> Outcome<Vec<HeapReferenceKind>> {
    let mut roots = Vec::new();
    let query =
        HeapQuery { filter: HeapFilter::UNTAGGED, ..HeapQuery::only(HeapCallbacks::REFERENCE) };
    vm.follow_references(query, None, |report| {
        if let HeapDetail::Reference { kind, .. } = report.detail {
            roots.extend((report.tag == tag && kind.is_root()).then_some(kind));
        }
        HeapVisit::OBJECTS
    })?;
    Ok(roots)
}

fn check_locals(vm: &Vm, scene: &Scene, thread: &Thread, state: &str, tier: Tier) -> Outcome {
    match (vm.subjects(), state) {
        // The frames were proved before they left the carrier, and their code is still in use.
        (ThreadKind::Virtual, "waiting") => tier.prove_code(vm, &["outer"]),
        _ => tier.prove_frames(vm, thread, "outer"),
    }?;
    vm.set_tag(thread, THREAD_TAG)?;
    let thread_id = thread.call("getId", ())?;
    let mut excess = Vec::new();
    for (name, method, slot) in LOCALS {
        let (traced_depth, Frame { method, location }) = frame_of(vm, thread, method)?;
        let mut roots = roots_of(vm, scene.tag_of(name))?;
        // A JVM may also count the constants of compiled code as roots.
        roots.retain(|kind| *kind != HeapReferenceKind::Other);
        let [HeapReferenceKind::StackLocal { frame: HeapRootFrame { depth, .. }, .. }] = roots[..]
        else {
            fail!("the roots of {name} in the {state} thread are {roots:?}")
        };
        let frame = HeapRootFrame { thread_tag: THREAD_TAG, thread_id, depth, method };
        let expected = HeapReferenceKind::StackLocal { frame, location, slot };
        check_eq!(roots[0], expected, "the root of {name} in the {state} thread");
        excess.push(depth - traced_depth);
    }
    check_eq!(excess, [0, 0], "the excess of the depths over the {state} thread's stack trace");
    Ok(())
}

/// Checks the locals of a thread from within it, and from outside once it waits.
fn check_running_and_waiting(vm: &Vm, is_virtual: bool, tier: Tier) -> Outcome {
    let scene = Arc::new(Scene::tag(vm, "inOuter inInner")?);
    let shared = Arc::clone(&scene);
    let checked = vm.at_checkpoints(move |vm| {
        Ok(check_locals(vm, &shared, &vm.get_current_thread()?, "current", tier))
    });
    let thread = vm.call("start", is_virtual)?;
    Findings::of([checked.only()?, check_locals(vm, &scene, &thread, "waiting", tier)], |it| it)
}

/// JNI global references, system classes and live platform threads are roots. A weak global
/// reference and a thread that was not started are not. Roots, and only they, have no referrer.
#[jvm_test(
    guest = "heap_references.Stacks",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn each_root_has_its_kind(vm: &Vm) -> Outcome {
    let scene = Scene::tag(vm, "global weak unstarted java/lang/String java/lang/Class")?;
    let _held = (find(vm, "global")?, find(vm, "global")?, find(vm, "weak")?.downgrade()?);
    vm.set_tag(&vm.call::<Thread>("start", false)?, THREAD_TAG)?;
    let is_root = roots_of(vm, THREAD_TAG)?.contains(&HeapReferenceKind::Thread);
    check!(is_root || vm.subjects() == ThreadKind::Virtual, "no root for a thread");

    let query = HeapQuery::only(HeapCallbacks::REFERENCE);
    let mut lines = about(&Walk::FollowReferences.lines(vm, &scene, query)?, "*");
    lines.retain(|line| match line.contains("java/lang/") {
        true => line.contains("SystemClass java/lang/String"),
        false => !line.contains(&scene.name(THREAD_TAG)),
    });
    lines.dedup_by(|a, b| a == b && a.contains("SystemClass"));
    let expected = ["* JniGlobal global", "* JniGlobal global", "* SystemClass java/lang/String"];
    check_lines("the roots", lines, expected)?;

    let mut odd = None;
    vm.follow_references(query, None, |report| {
        if let HeapDetail::Reference { kind, referrer, .. } = report.detail
            && kind.is_root() != (referrer == HeapReferrer::Root { class_tag: 0 })
        {
            odd = Some((kind, referrer));
        }
        HeapVisit::OBJECTS
    })?;
    check_eq!(odd, None, "a kind with the wrong sort of referrer");
    Ok(())
}

/// A local variable is a root, reported with its thread's tag and id, and its frame's depth,
/// method, location and slot.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "heap_references.Stacks",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn stack_local_names_its_frame(vm: &Vm) -> Outcome {
    check_running_and_waiting(vm, false, Tier::Interpreted)
}

/// The same holds for a compiled frame, and for one that is inlined.
#[jvm_test(
    requires = Tier::ANY_TOP,
    assumes = [NoOtherTransformer],
    guest = "heap_references.Stacks",
    flags = [compiled_after_warm_up("heap_references/Stacks", "outer")],
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn stack_local_of_a_compiled_frame(vm: &Vm) -> Outcome {
    vm.run("warmUp", ())?;
    check_running_and_waiting(vm, false, Tier::C2)
}

/// HotSpot takes the stack of a virtual thread, mounted or not, for roots too. Then the same holds.
#[jvm_test(
    requires = "vm.hotspot",
    assumes = [NoOtherTransformer],
    guest = "heap_references.Stacks",
    capabilities = [can_tag_objects, can_support_virtual_threads],
    covers = ["FollowReferences"],
)]
fn stack_local_of_a_virtual_thread(vm: &Vm) -> Outcome {
    check_running_and_waiting(vm, true, Tier::Interpreted)
}

/// A JNI local reference is a root, reported with its thread's tag and id, and the depth and method
/// of its native frame, whether that is on top or has called back into Java.
#[jvm_test(
    guest = "heap_references.Stacks",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn jni_local_names_its_frame(vm: &Vm) -> Outcome {
    let tag = Scene::tag(vm, "inNative")?.tag_of("inNative");
    let thread = vm.get_current_thread()?;
    vm.set_tag(&thread, THREAD_TAG)?;
    let thread_id = thread.call("getId", ())?;
    let local = |depth, method| {
        let frame = HeapRootFrame { thread_tag: THREAD_TAG, thread_id, depth, method };
        HeapReferenceKind::JniLocal { frame }
    };
    let agent = Object::find_class("conform/Agent")?;
    let check = agent.method("check")?.id();
    hold_locally(&find(vm, "inNative")?)?;
    check_eq!(roots_of(vm, tag)?, [local(0, check)], "the roots with the frame on top");

    let found = vm.at_checkpoints(move |vm| {
        hold_locally(&find(vm, "inNative")?)?;
        roots_of(vm, tag)
    });
    vm.run("checkpoint", ())?;
    let expected = [local(0, agent.method("checkpoint")?.id()), local(2, check)];
    let text = |kind| format!("{kind:?}");
    let found = found.only()?.into_iter().map(text).collect();
    check_lines("the roots in two native frames", found, expected.map(text))
}

/// No callback follows one that asks to abort, whatever the kind of its reference.
#[jvm_test(
    guest = "heap_references.Stacks",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn abort_holds_at_each_kind_of_reference(vm: &Vm) -> Outcome {
    let _thread: Thread = vm.call("start", false)?;
    hold_locally(&find(vm, "inNative")?)?;
    let mut kinds: Vec<HeapReferenceKind> = Vec::new();
    vm.follow_references(HeapQuery::only(HeapCallbacks::REFERENCE), None, |report| {
        if let HeapDetail::Reference { kind, .. } = report.detail
            && !kinds.iter().any(|known| discriminant(known) == discriminant(&kind))
        {
            kinds.push(kind);
        }
        HeapVisit::OBJECTS
    })?;
    check_within!(kinds.len(), 12.., "the number of kinds");
    Findings::of(kinds, |wanted| {
        let late = Walk::FollowReferences.callbacks_after_abort(vm, |detail| {
            matches!(detail, HeapDetail::Reference { kind, .. }
                if discriminant(kind) == discriminant(&wanted))
        })?;
        let name: String =
            format!("{wanted:?}").chars().take_while(|c| c.is_alphabetic()).collect();
        check!(late == 0, "the walk went on after an abort at {name}");
        Ok(())
    })
}
