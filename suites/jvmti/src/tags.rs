//! `SetTag`, `GetTag` and `GetObjectsWithTags`.

use crate::support::scene::wide_tag;
use jvm_conform_case::agent::{Capabilities, HeapFilter, HeapQuery, HeapVisit, output};
use jvm_conform_case::prelude::*;
use std::ptr::null_mut;

/// What `GetObjectsWithTags` finds, each as its index in `objects` and its tag, in order.
fn find_among(env: Jvmti, objects: &[Object], tags: &[i64]) -> Outcome<Vec<(Option<usize>, i64)>> {
    let found = env.get_objects_with_tags(tags)?.into_iter();
    let mut found: Vec<_> =
        found.map(|(object, tag)| (objects.iter().position(|own| *own == object), tag)).collect();
    found.sort();
    Ok(found)
}

/// An object of any sort has the tag 0 until it is tagged, and then all 64 bits of its latest tag.
#[jvm_test(guest = "tags.Herd", capabilities = [can_tag_objects], covers = ["SetTag", "GetTag"])]
fn latest_tag_is_read_back(vm: &Vm) -> Outcome {
    let objects: Vec<Object> = vm.call("sorts", ())?;
    for (index, object) in objects.iter().enumerate() {
        check_eq!(vm.get_tag(object)?, 0, "the first tag of {object:?}");
        for tag in [0, 1, -1, 1 << 32, 0, i64::MIN, i64::MAX, 0xffff_ffff, wide_tag(index)] {
            vm.set_tag(object, tag)?;
            check_eq!(vm.get_tag(object)?, tag, "the tag of {object:?}");
        }
    }
    for (index, object) in objects.iter().enumerate() {
        check_eq!(vm.get_tag(object)?, wide_tag(index), "the last tag of {object:?}");
    }
    observe_err!(vm, vm.set_tag(None, 1), INVALID_OBJECT, "tagging null");
    observe_err!(vm, vm.get_tag(None), INVALID_OBJECT, "the tag of null");
    Ok(())
}

/// The tags of one environment are not seen, and not changed, by another.
#[jvm_test(
    guest = "tags.Herd",
    capabilities = [can_tag_objects],
    covers = ["SetTag", "GetTag", "GetObjectsWithTags", "IterateThroughHeap"],
)]
fn tags_belong_to_one_environment(vm: &Vm) -> Outcome {
    let other = Jvmti::new()?;
    other.add_capabilities(Capabilities::named(["can_tag_objects"])?)?;
    let objects: Vec<Object> = vm.call("make", 2)?;
    vm.set_tag(&objects[0], 10)?;
    vm.set_tag(&objects[1], 11)?;
    check_eq!(other.get_tag(&objects[0])?, 0);
    other.set_tag(&objects[0], 11)?;
    other.set_tag(&objects[1], 0)?;
    check_eq!(find_among(**vm, &objects, &[10, 11])?, [(Some(0), 10), (Some(1), 11)]);
    check_eq!(find_among(other, &objects, &[10, 11])?, [(Some(0), 11)]);

    let mut walked = Vec::new();
    let tagged = HeapQuery { filter: HeapFilter::UNTAGGED, ..HeapQuery::EVERYTHING };
    other.iterate_through_heap(tagged, |report| {
        walked.push(std::mem::take(&mut report.tag));
        HeapVisit::empty()
    })?;
    check_eq!(walked, [11], "the tags in a walk of the other environment");
    check_eq!((vm.get_tag(&objects[0])?, other.get_tag(&objects[0])?), (10, 0));
    Ok(())
}

/// Every object with any of the tags is returned beside its tag, and no other. Either array may be
/// left out.
#[jvm_test(
    guest = "tags.Herd",
    capabilities = [can_tag_objects],
    covers = ["GetObjectsWithTags"],
)]
fn objects_are_found_by_their_tags(vm: &Vm) -> Outcome {
    let objects: Vec<Object> = vm.call("make", 7)?;
    let (low, wide, unused) = (7, 7 + (1 << 32), 7 + (2 << 32));
    for (object, tag) in objects.iter().zip([low, wide, -1, low, wide, low]) {
        vm.set_tag(object, tag)?;
    }
    vm.set_tag(&objects[5], 0)?;
    let find = |tags: &[i64]| find_among(**vm, &objects, tags);
    check_eq!(find(&[low])?, [(Some(0), low), (Some(3), low)]);
    check_eq!(find(&[unused, -1, wide])?, [(Some(1), wide), (Some(2), -1), (Some(4), wide)]);
    check_eq!(find(&[unused])?, []);
    check_eq!(find(&[])?, []);

    let tags = [wide, -1];
    let call = |length, objects, found| {
        // SAFETY: `tags` has at least `length` elements, and each place is null or valid.
        output(|n| unsafe { vm.raw.GetObjectsWithTags(length, tags.as_ptr(), n, objects, found) })
    };
    let (mut only_objects, mut only_tags) = (null_mut(), null_mut());
    check_eq!(call(2, null_mut(), null_mut())?, 3, "the count alone");
    check_eq!(call(1, null_mut(), &raw mut only_tags)?, 2, "the count for the first tag");
    // SAFETY: the array is fresh, and has the length that was just checked.
    check_eq!(unsafe { vm.take_array(2, only_tags) }?.to_vec(), [wide, wide]);
    check_eq!(call(1, &raw mut only_objects, null_mut())?, 2, "the count for the first tag");
    // SAFETY: as above.
    let found = unsafe { vm.take_objects(2, only_objects) }?;
    check!(found.contains(&objects[1]) && found.contains(&objects[4]), "the wrong objects");

    observe_err!(vm, call(-1, null_mut(), null_mut()), ILLEGAL_ARGUMENT, "negative count");
    Ok(())
}

/// A JVM need not refuse a zero among the tags. Without it, the same search finds its object.
#[jvm_test(capabilities = [can_tag_objects], covers = ["GetObjectsWithTags"])]
fn searching_for_tag_0_is_observed(vm: &Vm) -> Outcome {
    let object = Object::new_string("tagged")?;
    vm.set_tag(&object, 2)?;
    for tags in [&[0][..], &[1, 2, 0]] {
        observe_err!(vm, vm.get_objects_with_tags(tags), ILLEGAL_ARGUMENT, "the tags {tags:?}");
    }
    check_eq!(vm.get_objects_with_tags(&[1, 2])?, [(object, 2)]);
    Ok(())
}

/// Tags and hash codes stay with their objects through collections that move them. A tag does not
/// keep its object alive, and does not pass to a new one.
#[jvm_test(
    guest = "tags.Herd",
    flags = ["-Xmx64m"],
    capabilities = [can_tag_objects],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["SetTag", "GetTag", "GetObjectsWithTags", "GetObjectHashCode", "ForceGarbageCollection"],
)]
fn tags_and_hash_codes_survive_collections(vm: &Vm, gc: Collector) -> Outcome {
    const COUNT: usize = 3000;
    let mut hashes = Vec::new();
    for (index, object) in vm.call::<Vec<Object>>("make", COUNT as i32)?.iter().enumerate() {
        vm.set_tag(object, wide_tag(index))?;
        // The others stay without a hash code, which may change how they are moved.
        hashes.push((index % 5 == 0).then(|| vm.get_object_hash_code(object)).transpose()?);
    }
    vm.run("dropEachThird", ())?;
    for is_forced in [false, true, true] {
        if is_forced {
            vm.force_garbage_collection()?
        } else {
            vm.run("churn", ())?
        }
        for (index, object) in vm.get::<Object>("kept")?.elements()?.iter().enumerate() {
            let Some(object) = object else { continue };
            check_eq!(vm.get_tag(object)?, wide_tag(index), "a tag under {gc:?}");
            if let Some(hash) = hashes[index] {
                check_eq!(vm.get_object_hash_code(object)?, hash, "a hash code");
            }
        }
    }
    let kept = vm.get::<Object>("kept")?.elements()?;
    let found = vm.get_objects_with_tags(&(0..COUNT).map(wide_tag).collect::<Vec<_>>())?;
    check_eq!(found.len(), COUNT / 3 * 2, "the number of tagged objects that are left");
    for (object, tag) in found {
        let owner = kept.get((tag as u32).wrapping_sub(1) as usize).cloned().flatten();
        check_eq!(Some(object), owner, "the object with the tag {tag:#x}");
    }
    for object in vm.call::<Vec<Object>>("make", COUNT as i32)? {
        check_eq!(vm.get_tag(&object)?, 0, "the tag of a new object");
    }
    Ok(())
}
