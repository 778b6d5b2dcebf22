//! `ObjectFree`.

use crate::gc_events::small_start;
use crate::support::scene::wide_tag;
use jvm_conform_case::agent::Capabilities;
use jvm_conform_case::prelude::*;

const LAST: i64 = 1;

fn record_frees(env: Jvmti) -> Outcome<Recorder<i64>> {
    Ok(env.record(|_, free: ObjectFree| Ok(Some(free.tag)))?)
}

/// Collects, and returns in order the tags that were freed, of which `due` are waited for. Events
/// may come late, so one more object is then freed, to give those that are not due their time.
fn collect(vm: &Vm, frees: &Recorder<i64>, due: usize) -> Outcome<Vec<i64>> {
    vm.force_garbage_collection()?;
    let mut tags = frees.wait_for(due)?;
    vm.set_tag(&vm.call::<Object>("make", 0)?, LAST)?;
    vm.force_garbage_collection()?;
    while !tags.contains(&LAST) {
        tags.extend(frees.wait_for(1)?);
    }
    tags.retain(|tag| *tag != LAST);
    tags.sort();
    Ok(tags)
}

/// Each tagged object that is freed gives one event with its latest tag. An object that is alive,
/// or whose tag was taken away, gives none.
#[jvm_test(
    assumes = [QuietHeap],
    guest = "gc_events.Garbage",
    capabilities = [can_tag_objects, can_generate_object_free_events],
    flags = [small_start(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["ObjectFree", "ForceGarbageCollection"],
)]
fn each_freed_tag_is_reported_once(vm: &Vm, gc: Collector) -> Outcome {
    let frees = record_frees(**vm)?;
    let mut objects: Vec<Object> = vm.call("make", 3000)?;
    for (index, object) in objects.iter().enumerate() {
        vm.set_tag(object, -1)?;
        vm.set_tag(object, if index < 2900 { wide_tag(index) } else { 0 })?;
    }
    // The objects that die second are old by then.
    for (kept, dying) in [(1000, 1000..2900), (1, 1..1000)] {
        objects.truncate(kept);
        let tags = collect(vm, &frees, dying.len())?;
        check_eq!(tags.len(), dying.len(), "the number of events under {gc:?}");
        check!(tags.into_iter().eq(dying.map(wide_tag)), "the events have the wrong tags");
    }
    Ok(())
}

/// Each environment hears of an object under its own tag, and hears nothing once it has disabled
/// the event.
#[jvm_test(
    requires = "gc.reclaims",
    guest = "gc_events.Garbage",
    capabilities = [can_tag_objects, can_generate_object_free_events],
    covers = ["ObjectFree"],
)]
fn each_environment_hears_of_its_own_tags(vm: &Vm) -> Outcome {
    let other = Jvmti::new()?;
    let needed = ["can_tag_objects", "can_generate_object_free_events"];
    other.add_capabilities(Capabilities::named(needed)?)?;
    let (frees, other_frees) = (record_frees(**vm)?, record_frees(other)?);
    let tag_and_drop = |tags: [(i64, i64); 2]| -> Outcome {
        for (object, (own, others)) in vm.call::<Vec<Object>>("make", 2)?.iter().zip(tags) {
            vm.set_tag(object, own)?;
            other.set_tag(object, others)?;
        }
        Ok(())
    };
    tag_and_drop([(10, 20), (11, 0)])?;
    check_eq!(collect(vm, &frees, 2)?, [10, 11]);
    check_eq!(other_frees.wait_for(1)?, [20]);

    other.disable::<ObjectFree>(None)?;
    tag_and_drop([(12, 22), (0, 23)])?;
    check_eq!(collect(vm, &frees, 1)?, [12]);
    check_eq!(other_frees.take(), [], "the events after disabling");
    Ok(())
}

/// A tagged class is freed with its loader, and not before.
#[jvm_test(
    requires = "gc.serial | gc.gencon",
    guest = "gc_events.Garbage",
    flags = ["-XX:+UseSerialGC"],
    capabilities = [can_tag_objects, can_generate_object_free_events],
    covers = ["ObjectFree"],
)]
fn unloaded_class_is_freed(vm: &Vm) -> Outcome {
    let frees = record_frees(**vm)?;
    let class: Class = vm.call("unloadable", ())?;
    let loader: Object = class.call("getClassLoader", ())?;
    vm.set_tag(&class, 10)?;
    vm.set_tag(&loader, 11)?;
    drop(class);
    check_eq!(collect(vm, &frees, 0)?, [], "the events while the loader is alive");
    drop(loader);
    check_eq!(collect(vm, &frees, 2)?, [10, 11]);
    Ok(())
}
