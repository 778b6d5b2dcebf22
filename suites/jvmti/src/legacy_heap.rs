//! The four heap walks of JVMTI 1.0, on the guests of the walks that replaced them.

use crate::heap_references::roots::{LOCALS, THREAD_TAG, frame_of, hold_locally};
use crate::support::expected::*;
use crate::support::scene::sorted;
use crate::support::scene::{Scene, about, check_lines, find, wide_tag};
use jvm_conform_case::agent::IterationControl::{self, Abort, Continue, Ignore};
use jvm_conform_case::agent::{
    HeapObjectFilter, HeapQuery, HeapReport, HeapRootKind, HeapVisit, LegacyHeapCallbacks,
    LegacyHeapDetail, LegacyHeapReport, ObjectReferenceKind,
};
use jvm_conform_case::prelude::*;

enum Walk<'a> {
    From(&'a str),
    Reachable(LegacyHeapCallbacks),
    Heap(HeapObjectFilter),
    Instances(&'a str, HeapObjectFilter),
}

const ALL_REACHABLE: Walk = Walk::Reachable(LegacyHeapCallbacks::all());

impl Walk<'_> {
    /// The reports as they came, before `answer` could change them.
    fn reports(
        &self,
        vm: &Vm,
        mut answer: impl FnMut(&mut LegacyHeapReport) -> IterationControl + Send,
    ) -> Outcome<Vec<LegacyHeapReport>> {
        let mut reports = Vec::new();
        let visit = |report: &mut LegacyHeapReport| {
            reports.push(*report);
            answer(report)
        };
        match *self {
            Self::From(name) => {
                vm.iterate_over_objects_reachable_from_object(&find(vm, name)?, visit)
            }
            Self::Reachable(callbacks) => vm.iterate_over_reachable_objects(callbacks, visit),
            Self::Heap(filter) => vm.iterate_over_heap(filter, visit),
            Self::Instances(name, filter) => {
                vm.iterate_over_instances_of_class(&find(vm, name)?, filter, visit)
            }
        }?;
        Ok(reports)
    }

    fn lines(
        &self,
        vm: &Vm,
        scene: &Scene,
        answer: impl Fn(&LegacyHeapReport) -> IterationControl + Sync,
    ) -> Outcome<Vec<String>> {
        let reports = self.reports(vm, |report| answer(report))?;
        Ok(reports.iter().filter_map(|report| scene.legacy_line(report)).collect())
    }
}

fn stop_at_classes(report: &LegacyHeapReport) -> IterationControl {
    match report.detail {
        LegacyHeapDetail::Reference { kind: ObjectReferenceKind::Class, .. } => Ignore,
        _ => Continue,
    }
}

fn callback_of(report: &LegacyHeapReport) -> LegacyHeapCallbacks {
    match report.detail {
        LegacyHeapDetail::Object => LegacyHeapCallbacks::empty(),
        LegacyHeapDetail::Root { .. } => LegacyHeapCallbacks::ROOT,
        LegacyHeapDetail::Stack { .. } => LegacyHeapCallbacks::STACK,
        LegacyHeapDetail::Reference { .. } => LegacyHeapCallbacks::REFERENCE,
    }
}

fn is_jni_local(report: &LegacyHeapReport) -> bool {
    matches!(report.detail, LegacyHeapDetail::Stack { kind: HeapRootKind::JniLocal, .. })
}

/// Each reference is reported once, after its referrer was reached, with its kind, index, tags and
/// size. The references of an object that the callback ignores are not followed.
#[jvm_test(
    guest = "heap_references.Graph",
    capabilities = [can_tag_objects],
    covers = ["IterateOverObjectsReachableFromObject", "IterateOverReachableObjects"],
)]
fn each_reference_is_reported_once(vm: &Vm) -> Outcome {
    let scene = graph_scene(vm)?;
    let graph = Walk::From("top").lines(vm, &scene, stop_at_classes)?;
    check_order(&graph)?;
    vm.snapshot(sorted(graph.clone()))?;
    let lines = ALL_REACHABLE.lines(vm, &scene, |_| Continue)?;
    check_lines("from the roots", about(&lines, GRAPH_OBJECTS), &graph)?;

    let is_left = |report: &LegacyHeapReport| report.tag == scene.tag_of("left");
    let lines = Walk::From("top").lines(vm, &scene, |report| {
        if is_left(report) { Ignore } else { stop_at_classes(report) }
    })?;
    check_lines("from top without left", lines, without_left(&graph))?;
    let _root = find(vm, "left")?;
    let lines = ALL_REACHABLE.lines(
        vm,
        &scene,
        |report| if is_left(report) { Ignore } else { Continue },
    )?;
    check_lines("from the roots without left", about(&lines, "left"), [""; 0])
}

/// A field's index counts the fields of all interfaces and superclasses first.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "heap_references.Layout",
    capabilities = [can_tag_objects],
    covers = ["IterateOverObjectsReachableFromObject", "IterateOverReachableObjects"],
)]
fn field_index_counts_interfaces_and_superclasses(vm: &Vm) -> Outcome {
    let (scene, is_hotspot) = (layout_scene(vm)?, vm.is_hotspot()?);
    let fields = |walk: Walk| -> Outcome<_> {
        let mut lines = about(&walk.lines(vm, &scene, |_| Continue)?, LAYOUT_OBJECTS);
        // A class is also an object, whose own fields a JVM may report.
        let is_of_class_object = |line: &str| {
            line.starts_with(char::is_uppercase) && line.contains(" Field(") && line.ends_with(" ?")
        };
        lines.retain(|line| line.contains("Field(") && (is_hotspot || !is_of_class_object(line)));
        Ok(lines)
    };
    let mut from_the_class = fields(Walk::From("heap_references/Layout"))?;
    check_lines("from the roots", fields(ALL_REACHABLE)?, &from_the_class)?;
    // For an inherited field, the text can also be read as counting from the declaring class.
    let inherited = from_the_class.iter_mut().find(|line| *line == "derived Field(4) inBase");
    vm.observe("counts from the declaring class", inherited.is_some());
    if let Some(line) = inherited.filter(|_| !is_hotspot) {
        *line = "derived Field(6) inBase".to_owned();
    }
    vm.snapshot(sorted(from_the_class))
}

/// A class refers to its superclass, loader, signers, protection domain, direct interfaces and
/// resolved constants.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "heap_references.Signed",
    capabilities = [can_tag_objects, can_get_bytecodes],
    covers = ["IterateOverObjectsReachableFromObject"],
)]
fn class_refers_to_its_parts(vm: &Vm) -> Outcome {
    let (scene, expected) = signed_scene(vm)?;
    let lines = without_optional_constants(Walk::From("subject").lines(vm, &scene, |_| Ignore)?);
    // JVMTI 1.0 has no kind for a superclass, so any will do.
    let (superclass, others): (Vec<_>, _) =
        lines.into_iter().partition(|line| line.ends_with(" Parent"));
    check_eq!(superclass.len(), 1, "the number of references to the superclass");
    check_lines("from the class", others, expected)
}

/// Each root is reported with its kind, and one on a stack also with its thread, depth, method and
/// slot. Roots come before all references, and a callback that is null reports nothing.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "heap_references.Stacks",
    capabilities = [can_tag_objects],
    covers = ["IterateOverReachableObjects"],
)]
fn roots_come_first_with_their_kinds(vm: &Vm) -> Outcome {
    let scene = Scene::tag(vm, "inOuter inInner inNative global java/lang/String")?;
    let (thread, _global) = (vm.call::<Thread>("start", false)?, find(vm, "global")?);
    vm.set_tag(&thread, THREAD_TAG)?;
    hold_locally(&find(vm, "inNative")?)?;
    let reports = ALL_REACHABLE.reports(vm, |_| Continue)?;
    let is_root = |report: &LegacyHeapReport| callback_of(report) != LegacyHeapCallbacks::REFERENCE;
    // A virtual thread is no root, so its stack is reported when the walk gets to the thread.
    let may_be_virtual = |report: &&LegacyHeapReport| {
        matches!(report.detail, LegacyHeapDetail::Stack { thread_tag: 0, .. })
    };
    let ordered = reports.iter().filter(|report| vm.release() < 19 || !may_be_virtual(report));
    check!(ordered.is_sorted_by_key(|report| !is_root(report)), "a root came after a reference");
    let roots_of = |tag| -> Vec<LegacyHeapDetail> {
        let roots = reports.iter().filter(|report| report.tag == tag && is_root(report));
        roots.map(|report| report.detail).collect()
    };
    for (name, method, slot) in LOCALS {
        let (depth, frame) = frame_of(vm, &thread, method)?;
        let (kind, method) = (HeapRootKind::StackLocal, frame.method);
        let expected =
            LegacyHeapDetail::Stack { kind, thread_tag: THREAD_TAG, depth, method, slot };
        check_eq!(roots_of(scene.tag_of(name)), [expected], "the roots of {name}");
    }
    let (native, check) = (roots_of(scene.tag_of("inNative")), vm.get_frame_location(None, 0)?);
    check!(
        matches!(native[..], [LegacyHeapDetail::Stack {
            kind: HeapRootKind::JniLocal, thread_tag: 0, depth: 0, method, ..
        }] if method == check.method),
        "the roots of a JNI local are {native:?}"
    );
    for (tag, kind) in [
        (scene.tag_of("global"), HeapRootKind::JniGlobal),
        (scene.tag_of("java/lang/String"), HeapRootKind::SystemClass),
        (THREAD_TAG, HeapRootKind::Thread),
    ] {
        check!(roots_of(tag).contains(&LegacyHeapDetail::Root { kind }), "no {kind:?} root");
    }
    for callbacks in LegacyHeapCallbacks::all().iter().chain([LegacyHeapCallbacks::empty()]) {
        let used = Walk::Reachable(callbacks).reports(vm, |_| Continue)?;
        check_eq!(used.iter().map(callback_of).collect::<LegacyHeapCallbacks>(), callbacks);
    }
    Ok(())
}

/// The filter selects tagged objects, untagged ones or both, each once. The instances of a class
/// include those of its subclasses.
#[jvm_test(
    guest = "heap_iteration.Marked",
    capabilities = [can_tag_objects],
    covers = ["IterateOverHeap", "IterateOverInstancesOfClass"],
)]
fn filter_selects_by_tag(vm: &Vm) -> Outcome {
    let scene = Scene::tag(vm, "instance1 sub array1 Base Sub java/lang/Class")?;
    let is_base = |report: &&LegacyHeapReport| report.class_tag == scene.tag_of("Base");
    for (filter, has_tagged, untagged) in [
        (HeapObjectFilter::TAGGED, true, 0),
        (HeapObjectFilter::UNTAGGED, false, 1),
        (HeapObjectFilter::EITHER, true, 1),
    ] {
        for (walk, tagged) in [
            (Walk::Heap(filter), "instance1 sub array1 Base Sub java/lang/Class"),
            (Walk::Instances("Base", filter), "instance1 sub"),
        ] {
            let reports = walk.reports(vm, |_| Continue)?;
            let lines = reports.iter().filter_map(|report| scene.legacy_line(report)).collect();
            let expected = tagged.split(' ').filter(|_| has_tagged);
            check_lines(&format!("{filter:?}"), lines, expected.map(|n| format!("{n} Object")))?;
            let bare = || reports.iter().filter(|report| report.tag == 0);
            check_eq!(bare().filter(is_base).count(), untagged, "untagged instances, {filter:?}");
            let has_others = bare().count() > untagged;
            let is_whole_heap = matches!(walk, Walk::Heap(_));
            check_eq!(has_others, is_whole_heap && untagged > 0, "other objects, {filter:?}");
        }
    }
    for (class, expected) in [("Sub", "sub Object"), ("[S", "array1 Object")] {
        let lines =
            Walk::Instances(class, HeapObjectFilter::EITHER).lines(vm, &scene, |_| Ignore)?;
        check_lines(class, lines, [expected])?;
    }
    Ok(())
}

/// A JVM need not refuse a filter that is none of the three. If it does, it calls nothing back, which
/// it does with a valid one.
#[jvm_test(
    guest = "heap_iteration.Marked",
    capabilities = [can_tag_objects],
    covers = ["IterateOverHeap", "IterateOverInstancesOfClass"],
)]
fn unknown_filter_is_observed(vm: &Vm) -> Outcome {
    let class = vm.nested("Base")?;
    for (what, class) in [("heap", None), ("instances", Some(&class))] {
        let walk = |filter, calls: &mut usize| {
            let visit = |_: &mut LegacyHeapReport| {
                *calls += 1;
                Abort
            };
            match class {
                None => vm.iterate_over_heap(filter, visit),
                Some(class) => vm.iterate_over_instances_of_class(class, filter, visit),
            }
        };
        for filter in [0, 4, -1] {
            let mut calls = 0;
            let mut wrong = || walk(HeapObjectFilter(filter), &mut calls);
            if observe_err!(vm, wrong(), ILLEGAL_ARGUMENT, "{what} with the filter {filter}") {
                check_eq!(calls, 0, "the number of callbacks of a refused walk");
            }
        }
        let mut calls = 0;
        walk(HeapObjectFilter::EITHER, &mut calls)?;
        check_eq!(calls, 1, "the number of callbacks up to an abort");
    }
    Ok(())
}

/// A walk, old or new, that refuses an environment that cannot tag calls nothing back. It does call
/// back once the capability is added.
#[jvm_test(
    requires = "jvmti.can_tag_objects",
    guest = "heap_references.Graph",
    covers = [
        "IterateOverObjectsReachableFromObject",
        "IterateOverReachableObjects",
        "IterateOverHeap",
        "IterateOverInstancesOfClass",
        "FollowReferences",
        "IterateThroughHeap",
    ],
)]
fn refused_walk_calls_nothing_back(vm: &Vm) -> Outcome {
    const WALKS: [&str; 6] = ["from object", "reachable", "heap", "instances", "follow", "through"];
    let (class, either) = (vm.nested("Node")?, HeapObjectFilter::EITHER);
    let calls = Recorder::new("callbacks");
    let legacy = |_: &mut LegacyHeapReport| {
        calls.push(());
        Abort
    };
    let visit = |_: &mut HeapReport| {
        calls.push(());
        HeapVisit::ABORT
    };
    let walk = |name| match name {
        "from object" => vm.iterate_over_objects_reachable_from_object(&class, legacy),
        "reachable" => vm.iterate_over_reachable_objects(LegacyHeapCallbacks::all(), legacy),
        "heap" => vm.iterate_over_heap(either, legacy),
        "instances" => vm.iterate_over_instances_of_class(&class, either, legacy),
        "follow" => vm.follow_references(HeapQuery::EVERYTHING, None, visit),
        _ => vm.iterate_through_heap(HeapQuery::EVERYTHING, visit),
    };
    for name in WALKS {
        let is_refused = observe_err!(vm, walk(name), MUST_POSSESS_CAPABILITY, "the walk `{name}`");
        let is_silent = calls.take().is_empty();
        check!(is_silent || !is_refused, "the refused walk `{name}` called back");
    }
    vm.add_capabilities(agent::Capabilities::named(["can_tag_objects"])?)?;
    for name in WALKS {
        walk(name)?;
        check!(!calls.take().is_empty(), "the walk `{name}` calls nothing back");
    }
    Ok(())
}

/// In each walk a callback can change a tag and take it away, and no callback follows one that asks
/// to abort.
#[jvm_test(
    guest = "heap_references.Graph",
    capabilities = [can_tag_objects],
    covers = [
        "IterateOverObjectsReachableFromObject",
        "IterateOverReachableObjects",
        "IterateOverHeap",
        "IterateOverInstancesOfClass",
    ],
)]
fn callback_sets_tags_and_aborts(vm: &Vm) -> Outcome {
    let (either, leaf) = (HeapObjectFilter::EITHER, find(vm, "leaf")?);
    hold_locally(&leaf)?;
    let reachable = LegacyHeapCallbacks::all().iter().map(Walk::Reachable);
    let others = [Walk::From("top"), Walk::Heap(either), Walk::Instances("Node", either)];
    for (number, walk) in reachable.chain(others).enumerate() {
        vm.set_tag(&leaf, wide_tag(0))?;
        for (before, after) in [(wide_tag(0), wide_tag(1)), (wide_tag(1), 0)] {
            walk.reports(vm, |report| {
                report.tag = if report.tag == before { after } else { report.tag };
                Continue
            })?;
            check_eq!(vm.get_tag(&leaf)?, after, "the tag after walk {number}");
        }
        // An abort at a JNI local is left to the case that tries each kind of reference.
        let is_last = |report: &LegacyHeapReport| !is_jni_local(report);
        let reports = walk.reports(vm, |report| if is_last(report) { Abort } else { Continue })?;
        let first = reports.iter().position(is_last);
        check_eq!(first.map(|index| index + 1), Some(reports.len()), "the end of walk {number}");
    }
    Ok(())
}
