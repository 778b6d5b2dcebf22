//! Filtering by tag and by class, and tagging from a callback.

use super::Walk;
use crate::support::scene::sorted;
use crate::support::scene::{Scene, check_lines, find, wide_tag};
use jvm_conform_case::agent::{HeapCallbacks, HeapDetail, HeapFilter, HeapQuery, HeapReport};
use jvm_conform_case::prelude::*;

/// Each callback, and the pair of the guest's objects that it can recognise.
fn pairs(walk: Walk) -> [(HeapCallbacks, &'static str); 4] {
    [
        (walk.own_callback(), "array"),
        (HeapCallbacks::ARRAY, "array"),
        (HeapCallbacks::FIELD, "instance"),
        (HeapCallbacks::STRING, "string"),
    ]
}

/// Which object of a pair a report is about, going by its content alone.
fn recognise(report: &HeapReport) -> Option<usize> {
    match report.detail {
        // The size tells the guest's shorts from others' bytes, and from the ints with which a JVM
        // may fill a gap.
        HeapDetail::Object { length }
        | HeapDetail::Reference { length, .. }
        | HeapDetail::Array { length, .. } => {
            let is_shorts = report.size.is_some_and(|size| (14_000..15_000).contains(&size));
            [7000, 7001].iter().position(|known| *known == length && is_shorts)
        }
        HeapDetail::Field { value: Value::Long(mark), .. } => {
            [0, 1].iter().position(|number| mark == 0x5eed_5eed_5eed_0000 + number)
        }
        HeapDetail::Field { .. } => None,
        HeapDetail::String { ref units } => [0, 1].iter().position(|n| *units == [0x5eed, *n]),
    }
}

fn passes(filter: HeapFilter, is_tagged: bool, is_class_tagged: bool) -> bool {
    let object = if is_tagged { HeapFilter::TAGGED } else { HeapFilter::UNTAGGED };
    let class = if is_class_tagged { HeapFilter::CLASS_TAGGED } else { HeapFilter::CLASS_UNTAGGED };
    !filter.intersects(object | class)
}

/// Each combination of filter flags keeps just the objects that it names from every callback.
#[jvm_test(
    guest = "heap_iteration.Marked",
    capabilities = [can_tag_objects],
    each(walk = [FollowReferences, IterateThroughHeap]),
)]
fn flags_filter_by_tag(vm: &Vm, walk: Walk) -> Outcome {
    Scene::tag(vm, "instance1 array1 string1")?;
    for is_class_tagged in [false, true] {
        if is_class_tagged {
            Scene::tag(vm, "Base [S java/lang/String")?;
        }
        for filter in (1..16).map(|bits| HeapFilter::from_bits_retain(bits << 2)) {
            let query = HeapQuery { filter, ..HeapQuery::EVERYTHING };
            let mut seen = walk.collect(vm, query, |report| {
                if !passes(filter, report.tag != 0, report.class_tag != 0) {
                    return Some("an object that was to be left out".to_owned());
                }
                Some(format!("{} in {:?}", recognise(report)?, report.detail.callback()))
            })?;
            seen.truncate(20);
            let kept = [0, 1].into_iter().filter(|n| passes(filter, *n == 1, is_class_tagged));
            let expected =
                kept.flat_map(|n| pairs(walk).map(|(callback, _)| format!("{n} in {callback:?}")));
            check_lines(&format!("{filter:?}, classes tagged: {is_class_tagged}"), seen, expected)?;
        }
    }
    Ok(())
}

/// A class limits every callback to its direct instances, so an interface leaves none. The filter
/// flags apply as well.
#[jvm_test(
    guest = "heap_iteration.Marked",
    capabilities = [can_tag_objects],
    each(walk = [FollowReferences, IterateThroughHeap]),
)]
fn class_limits_to_direct_instances(vm: &Vm, walk: Walk) -> Outcome {
    let scene = Scene::tag(vm, "instance1 array1 string1 sub Base Sub Face [S java/lang/String")?;
    let mut table = String::new();
    for (name, filter) in [
        ("Base", "no flag"),
        ("Base", "TAGGED"),
        ("Base", "CLASS_TAGGED"),
        ("Sub", "no flag"),
        ("Face", "no flag"),
        ("[S", "UNTAGGED"),
        ("java/lang/String", "UNTAGGED"),
    ] {
        let class = find(vm, name)?;
        // How many primitive fields a string has is up to the JDK.
        let mut callbacks = HeapCallbacks::all();
        callbacks.set(HeapCallbacks::FIELD, name != "java/lang/String");
        let flags = HeapFilter::from_name(filter).unwrap_or(HeapFilter::empty());
        let mut seen = walk.collect(
            vm,
            HeapQuery { filter: flags, class: Some(&class), callbacks },
            |report| {
                Some(format!("  {} in {:?}", scene.name(report.tag), report.detail.callback()))
            },
        )?;
        seen.truncate(20);
        table += &format!("{name}, with {filter}:\n{}\n", sorted(seen));
    }
    vm.snapshot(table)
}

/// Every callback can give an object a tag, change it and take it away.
#[jvm_test(
    guest = "heap_iteration.Marked",
    capabilities = [can_tag_objects],
    each(walk = [FollowReferences, IterateThroughHeap]),
)]
fn each_callback_sets_tags(vm: &Vm, walk: Walk) -> Outcome {
    for (callback, pair) in pairs(walk) {
        let mut before = [0, 0];
        for after in [[wide_tag(0), wide_tag(1)], [wide_tag(2), 0], [0, 0]] {
            let mut seen = walk.collect(vm, HeapQuery::only(callback), |report| {
                let number = recognise(report)?;
                Some((number, std::mem::replace(&mut report.tag, after[number])))
            })?;
            seen.sort();
            check_eq!(seen, [(0, before[0]), (1, before[1])], "the tags that {callback:?} saw");
            for (number, tag) in after.into_iter().enumerate() {
                let object = find(vm, &format!("{pair}{number}"))?;
                check_eq!(vm.get_tag(&object)?, tag, "the tag that {callback:?} set");
            }
            before = after;
        }
    }
    Ok(())
}
