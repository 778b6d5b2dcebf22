//! `IterateThroughHeap`, and the rules that it shares with `FollowReferences`.

mod filters;
mod values;
mod walk;

pub use walk::Walk;

use crate::gc_events::small_start;
use crate::support::scene::{Scene, check_lines};
use jvm_conform_case::agent::{HeapCallbacks, HeapDetail, HeapQuery, HeapVisit};
use jvm_conform_case::prelude::*;

/// How many members of the crowd a walk reports, and their numbers in order.
fn members(vm: &Vm, scene: &Scene) -> Outcome<(usize, Vec<i32>)> {
    let (class_tag, mut count, mut numbers) = (scene.tag_of("Member"), 0, Vec::new());
    let query = HeapQuery::only(HeapCallbacks::OBJECT | HeapCallbacks::FIELD);
    vm.iterate_through_heap(query, |report| {
        match report.detail {
            _ if report.class_tag != class_tag => {}
            HeapDetail::Field { value: Value::Int(number), .. } => numbers.push(number),
            _ => count += 1,
        }
        // Without `OBJECTS`, which this function ignores.
        HeapVisit::empty()
    })?;
    numbers.sort();
    Ok((count, numbers))
}

/// Each object is reported once, with its tag, class tag, size and length, whether it is old, young
/// or huge.
#[jvm_test(
    guest = "heap_iteration.Crowd",
    capabilities = [can_tag_objects],
    flags = [small_start(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["IterateThroughHeap"],
)]
fn each_object_is_reported_once(vm: &Vm, gc: Collector) -> Outcome {
    vm.run("grow", 0)?;
    vm.force_garbage_collection()?;
    vm.run("grow", 1000)?;
    vm.run("grow", 2000)?;
    let names = "members huge Member [J java/lang/Class";
    let scene = Scene::tag(vm, names)?;
    let (count, numbers) = members(vm, &scene)?;
    check_eq!(count, 3000, "the number of members under {gc:?}");
    check!(numbers.into_iter().eq(0..3000), "the members' numbers are not 0 to 2999, once each");
    let lines =
        Walk::IterateThroughHeap.lines(vm, &scene, HeapQuery::only(HeapCallbacks::OBJECT))?;
    check_lines("the tagged objects", lines, names.split(' ').map(|name| format!("{name} Object")))
}

/// Unreachable objects are reported until they are collected, but not by `FollowReferences`.
#[jvm_test(
    requires = "gc.serial",
    assumes = [QuietHeap],
    guest = "heap_iteration.Crowd",
    flags = ["-XX:+UseSerialGC", "-Xmn32m"],
    capabilities = [can_tag_objects],
    covers = ["IterateThroughHeap", "FollowReferences", "ForceGarbageCollection"],
)]
fn unreachable_objects_are_reported(vm: &Vm) -> Outcome {
    let scene = Scene::tag(vm, "Member")?;
    // The young generation then has room for all of this, so nothing is collected unasked.
    vm.force_garbage_collection()?;
    vm.run("litter", 5)?;
    check_eq!(members(vm, &scene)?, (5, vec![0, 1, 2, 3, 4]));
    let lines = Walk::FollowReferences.lines(vm, &scene, HeapQuery::EVERYTHING)?;
    let reached = lines.iter().filter(|line| line.ends_with(" Class Member")).count();
    check_eq!(reached, 0, "the number of members that references lead to");
    vm.force_garbage_collection()?;
    check_eq!(members(vm, &scene)?, (0, vec![]), "what is left after a collection");
    Ok(())
}

/// No callback follows one that asks to abort, even if that also asks to visit.
#[jvm_test(
    guest = "heap_iteration.Values",
    capabilities = [can_tag_objects],
    each(walk = [FollowReferences, IterateThroughHeap]),
)]
fn each_callback_can_abort(vm: &Vm, walk: Walk) -> Outcome {
    for callback in [walk.own_callback(), HeapCallbacks::ARRAY, HeapCallbacks::STRING] {
        let late = walk.callbacks_after_abort(vm, |detail| detail.callback() == callback)?;
        check_eq!(late, 0, "the number of callbacks after an abort in {callback:?}");
    }
    // An instance field and a static one, each with more fields after it.
    for number in [-0x1234_5678, 0x1234_5678] {
        let late = walk.callbacks_after_abort(vm, |detail| {
            matches!(detail, HeapDetail::Field { value: Value::Int(value), .. } if *value == number)
        })?;
        check_eq!(late, 0, "the number of callbacks after an abort at the field with {number}");
    }
    Ok(())
}
