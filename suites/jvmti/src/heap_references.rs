//! The references that `FollowReferences` reports, and how a callback steers it.

pub mod compiled;
pub mod roots;
mod whole_heap;

use crate::gc_events::small_start;
use crate::heap_iteration::Walk;
use crate::support::expected::*;
use crate::support::scene::{Scene, about, check_lines, find, sorted, wide_tag};
use jvm_conform_case::agent::{
    HeapCallbacks, HeapDetail, HeapFilter, HeapQuery, HeapReferenceKind, HeapReferrer, HeapReport,
    HeapVisit,
};
use jvm_conform_case::prelude::*;

/// Classes lead to all other objects, so a walk that is to stay in a graph must stop at them.
fn stop_at_classes(report: &HeapReport) -> HeapVisit {
    match report.detail {
        HeapDetail::Reference { kind: HeapReferenceKind::Class, .. } => HeapVisit::empty(),
        _ => HeapVisit::OBJECTS,
    }
}

fn follow(
    vm: &Vm,
    scene: &Scene,
    start: &str,
    query: HeapQuery,
    answer: impl Fn(&HeapReport) -> HeapVisit + Sync,
) -> Outcome<Vec<String>> {
    let mut lines = Vec::new();
    vm.follow_references(query, &find(vm, start)?, |report| {
        lines.push(scene.line(report).unwrap_or_else(|| "? and no tag".to_owned()));
        answer(report)
    })?;
    Ok(lines)
}

/// Each reference is reported once, after its referrer was reached, with the tags, size and length
/// of its ends. A walk from an object reports what that reaches, and one from the roots the rest too.
#[jvm_test(
    guest = "heap_references.Graph",
    capabilities = [can_tag_objects],
    flags = [small_start(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["FollowReferences"],
)]
fn each_reference_is_reported_once(vm: &Vm, gc: Collector) -> Outcome {
    let scene = graph_scene(vm)?;
    vm.force_garbage_collection()?;
    let query = HeapQuery::only(HeapCallbacks::REFERENCE);
    let graph = follow(vm, &scene, "top", query, stop_at_classes)?;
    check_order(&graph)?;

    let lines = Walk::FollowReferences.lines(vm, &scene, query)?;
    check_lines("from the roots", about(&lines, GRAPH_OBJECTS), &graph)?;
    let stranger = ["stranger Class Node", "stranger Field(0) top"];
    check_lines("from the roots", about(&lines, "stranger"), stranger)?;
    vm.common_snapshot(sorted(graph))
}

/// An object's references and primitive values are reported only if the callback for some reference
/// to it asks for a visit. A filter hides an object, but the walk goes on through it.
#[jvm_test(
    guest = "heap_references.Graph",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn callback_decides_what_is_visited(vm: &Vm) -> Outcome {
    let scene = graph_scene(vm)?;
    let references = HeapQuery::only(HeapCallbacks::REFERENCE);
    let graph = follow(vm, &scene, "top", references, stop_at_classes)?;
    let pruned = follow(vm, &scene, "top", HeapQuery::EVERYTHING, |report| {
        let is_left = report.tag == scene.tag_of("left");
        if is_left { HeapVisit::empty() } else { stop_at_classes(report) }
    })?;
    vm.snapshot(sorted(pruned))?;

    let by_last_path = follow(vm, &scene, "top", references, |report| {
        let line = scene.line(report).unwrap_or_default();
        let is_refused = line.ends_with(" shared") && !line.contains("(70000)");
        if is_refused { HeapVisit::empty() } else { stop_at_classes(report) }
    })?;
    check_lines("with one path to shared", by_last_path, &graph)?;

    vm.set_tag(&find(vm, "left")?, 0)?;
    let tagged = HeapQuery { filter: HeapFilter::UNTAGGED, ..references };
    let lines = follow(vm, &scene, "top", tagged, stop_at_classes)?;
    let behind_left = ["top Class Node", "top Field(2) right", "leaf Class Node"];
    let expected = behind_left.into_iter().chain(["leaf Field(2) bytes"]);
    check_lines("through an untagged left", about(&lines, "top leaf"), expected)
}

/// A callback can change the referrer's tag, and later callbacks see the change.
#[jvm_test(
    guest = "heap_references.Graph",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences"],
)]
fn callback_sets_the_referrers_tag(vm: &Vm) -> Outcome {
    let (stranger, leaf) = (find(vm, "stranger")?, find(vm, "leaf")?);
    for (before, after) in [(0, wide_tag(1)), (wide_tag(1), wide_tag(2)), (wide_tag(2), 0)] {
        let mut seen = Vec::new();
        vm.follow_references(HeapQuery::only(HeapCallbacks::REFERENCE), &stranger, |report| {
            if let HeapDetail::Reference { referrer: HeapReferrer::Object { tag, .. }, .. } =
                &mut report.detail
            {
                seen.push(std::mem::replace(tag, after));
            }
            HeapVisit::empty()
        })?;
        check_eq!(seen, [before, after], "the referrer's tag in its two references");
        check_eq!(vm.get_tag(&stranger)?, after);
        check_eq!(vm.get_tag(&leaf)?, 0);
    }
    Ok(())
}

/// A field's index counts the fields of all interfaces once, then those of the superclasses, then
/// the class's own, static or not. A class reports only the static fields that it declares.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "heap_references.Layout",
    capabilities = [can_tag_objects],
    each(walk = [FollowReferences, IterateThroughHeap]),
)]
fn field_index_counts_interfaces_and_superclasses(vm: &Vm, walk: Walk) -> Outcome {
    let scene = layout_scene(vm)?;
    let mut lines = about(&walk.lines(vm, &scene, HeapQuery::EVERYTHING)?, LAYOUT_OBJECTS);
    lines.retain(|line| line.contains("Field("));
    vm.snapshot(sorted(lines))
}

/// A class refers to its loader, signers, protection domain, direct interfaces and resolved
/// constants, and to its superclass unless that is `Object`.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "heap_references.Signed",
    capabilities = [can_tag_objects, can_get_bytecodes],
    covers = ["FollowReferences"],
)]
fn class_refers_to_its_parts(vm: &Vm) -> Outcome {
    let (scene, mut expected) = signed_scene(vm)?;
    expected.push("subject Superclass Parent".to_owned());
    let query = HeapQuery::only(HeapCallbacks::REFERENCE);
    let lines = follow(vm, &scene, "subject", query, |_| HeapVisit::empty())?;
    check_lines("from the class", without_optional_constants(lines), &expected)?;

    let lines = without_optional_constants(Walk::FollowReferences.lines(vm, &scene, query)?);
    check_lines("from the roots", about(&lines, "subject"), &expected)?;
    let mut supertypes = about(&lines, "Parent First Second");
    supertypes.retain(|line| line.contains(" Superclass ") || line.contains(" Interface "));
    check_lines(
        "supertypes",
        supertypes,
        ["Parent Interface Inherited", "First Interface Inherited"],
    )
}
