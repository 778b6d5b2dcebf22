//! Tags and heap walks, while objects move and threads change their frames.

use jvm_conform_case::agent::{HeapCallbacks, HeapFilter, HeapQuery, HeapVisit, Primitive};
use jvm_conform_case::prelude::*;
use jvm_conform_races::Transition::Collection;
use jvm_conform_races::{Operation, Race};
use std::collections::BTreeSet;

const KEPT: i64 = 64;
/// The tag of the class `Course.Anchor`, whose one instance is only in a local of the subject.
const ANCHOR: i64 = -1;

/// The tags of the kept objects that a walk reports, and whether it met the anchor.
fn walk(vm: &Vm, follows_references: bool) -> Outcome<(Vec<i64>, bool)> {
    let (mut tags, mut has_anchor) = (Vec::new(), false);
    let visit = |report: &mut agent::HeapReport| {
        tags.extend((1..=KEPT).contains(&report.tag).then_some(report.tag));
        has_anchor |= report.class_tag == ANCHOR;
        HeapVisit::OBJECTS
    };
    match follows_references {
        true => vm.follow_references(HeapQuery::only(HeapCallbacks::REFERENCE), None, visit),
        false => {
            let query = HeapQuery::only(HeapCallbacks::OBJECT);
            vm.iterate_through_heap(HeapQuery { filter: HeapFilter::UNTAGGED, ..query }, visit)
        }
    }?;
    tags.sort_unstable();
    Ok((tags, has_anchor || !follows_references))
}

/// An object keeps its tag, and each walk meets it once. What only the subject's frame holds is
/// reached, and `ObjectFree` comes at most once, and only for what was let go.
#[jvm_test(
    capabilities = [can_tag_objects, can_generate_object_free_events],
    each(race = Operation::HEAP.races_per_collector(&[Collection])),
    covers = ["SetTag", "GetTag", "GetObjectsWithTags", "FollowReferences", "IterateThroughHeap", "ObjectFree"],
)]
fn tagged_object_is_met_once(vm: &Vm, race: Race) -> Outcome {
    let tagged = |tag: i64| -> agent::Result<Object> {
        let object = i64::new_array(&[tag])?;
        vm.set_tag(&object, tag).map(|()| object)
    };
    let tags = Vec::from_iter(1..=KEPT);
    let mut kept = tags.iter().map(|tag| tagged(*tag)).collect::<Result<Vec<_>, _>>()?;
    vm.set_tag(&vm.nested("Anchor")?, ANCHOR)?;
    let frees = vm.record(|_, event: ObjectFree| Ok(Some(event.tag)))?;
    let mut let_go = BTreeSet::new();
    race.run(vm, |round| {
        // One is replaced, so that they are of all ages.
        let (place, last_tag) =
            (round.number as usize % kept.len(), KEPT + 1 + round.number as i64);
        vm.set_tag(&kept[place], last_tag)?;
        kept[place] = tagged(tags[place])?;
        let_go.insert(last_tag);

        let found = vm.get_objects_with_tags(&tags)?;
        check_eq!(found.len(), kept.len(), "the number of objects with tags");
        for (object, tag) in found {
            check!(object == kept[tag as usize - 1], "a tag has gone to another object");
            check_eq!(vm.get_tag(&object)?, tag);
        }
        let (met, has_anchor) = walk(vm, round.number % 3 == 1)?;
        check!(met == tags, "a walk met {} tags of {KEPT} objects", met.len());
        let is_held = round.has_lived_throughout()?;
        check!(has_anchor || !is_held, "a walk missed an object that the subject's frame holds");
        for tag in frees.take() {
            check!(let_go.remove(&tag), "an object was freed twice, or while it was kept");
        }
        Ok(())
    })
}
