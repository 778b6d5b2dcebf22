//! Conditions that work on the heap.

use super::activity_method;
use crate::Assumption::{self, NoOtherAgent, NoOtherCollections, NoOtherJavaCode, QuietHeap};
use crate::agent::events::GarbageCollectionFinish;
use crate::agent::{HeapCallbacks, HeapQuery, HeapVisit, Primitive};
use crate::{Condition, Outcome, Round, Vm};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub(super) const COLLECTING: &[Assumption] =
    &[NoOtherAgent, NoOtherJavaCode, NoOtherCollections, QuietHeap];
const GC_EVENTS: &[&str] = &["can_generate_garbage_collection_events"];

pub(super) const CONDITIONS: &[Condition] = &[
    Condition::activity("young-gc", "Garbage fills a small young generation", GC_EVENTS, |vm| {
        let allocate = activity_method("allocate")?;
        counting_pauses(vm, move || Ok(allocate.call(())?))
    })
    .configuring(|setup| {
        setup.require("gc.reclaims");
        setup.add_flags("-Xmn8m");
    })
    .breaking(COLLECTING),
    Condition::activity("full-gc", "An agent forces collections", GC_EVENTS, |vm| {
        counting_pauses(vm, move || Ok(vm.force_garbage_collection()?))
    })
    .configuring(|setup| setup.require("gc.reclaims"))
    .breaking(COLLECTING),
    Condition::activity("concurrent-gc", "Concurrent cycles follow each other", GC_EVENTS, |vm| {
        let collect = activity_method("collectConcurrently")?;
        counting_pauses(vm, move || Ok(collect.call(())?))
    })
    .configuring(|setup| {
        setup.require("gc.reclaims & flag.ExplicitGCInvokesConcurrent");
        setup.add_flags(["-XX:+ExplicitGCInvokesConcurrent", "-XX:-DisableExplicitGC"]);
    })
    .breaking(COLLECTING),
    Condition::activity("heap-walks", "An agent walks the heap", &["can_tag_objects"], walk)
        .breaking(COLLECTING),
    Condition::activity("critical-regions", "A thread enters JNI critical regions", &[], |_| {
        let array = u8::new_array(&[0; 1024])?;
        Ok(Box::new(move |random| {
            Ok(array.hold_critical(Duration::from_micros(random % 2000)).map(|()| 1)?)
        }))
    })
    .breaking(&[NoOtherAgent, NoOtherCollections, QuietHeap]),
];

fn counting_pauses(vm: Vm, mut work: impl FnMut() -> Outcome + 'static) -> Outcome<Round> {
    let pauses = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&pauses);
    vm.on(move |_, _: GarbageCollectionFinish| {
        counter.fetch_add(1, Relaxed);
        Ok(())
    })?;
    vm.enable::<GarbageCollectionFinish>(None)?;
    Ok(Box::new(move |_| {
        let before = pauses.load(Relaxed);
        work().map(|()| pauses.load(Relaxed) - before)
    }))
}

fn walk(vm: Vm) -> Outcome<Round> {
    /// A case may fill its heap with millions, and waits while they are walked.
    const MOST_REPORTS: u32 = 100_000;
    let tagged = u8::new_array(&[])?;
    vm.set_tag(&tagged, 1)?;
    Ok(Box::new(move |random| {
        let mut reports = 0;
        let visit = |_: &mut _| {
            reports += 1;
            if reports < MOST_REPORTS { HeapVisit::OBJECTS } else { HeapVisit::ABORT }
        };
        match random % 2 {
            0 => vm.follow_references(HeapQuery::only(HeapCallbacks::REFERENCE), None, visit),
            _ => vm.iterate_through_heap(HeapQuery::only(HeapCallbacks::OBJECT), visit),
        }?;
        crate::check_eq!(vm.get_tag(&tagged)?, 1, "the tag of an object after a walk");
        Ok(u64::from(reports > 0))
    }))
}
