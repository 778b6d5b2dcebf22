//! Asking for a collection, and needing one.

use jvm_conform_case::prelude::*;
use jvm_conform_races::Transition::{Collection, CriticalRegion};
use jvm_conform_races::{Operation, Race};

/// `ForceGarbageCollection` returns after a collection that began after the call, whatever else
/// goes on. That frees what was dropped before, and harms nothing that is kept.
#[jvm_test(
    capabilities = [can_generate_garbage_collection_events],
    assumes = [Unset("DisableExplicitGC")],
    each(race = Operation::COLLECTING.races_per_collector(&[Collection, CriticalRegion])),
    covers = ["ForceGarbageCollection"],
)]
fn forced_collection_takes_place(vm: &Vm, race: Race) -> Outcome {
    let allocator = Object::find_class("races/Allocator")?;
    allocator.call_static::<()>("keep", 256)?;
    let pauses = vm.record(|_, _: GarbageCollectionStart| Ok(Some(())))?;
    race.run(vm, |round| {
        let reference: Object = allocator.call_static("dropOne", ())?;
        pauses.take();
        vm.force_garbage_collection()?;
        if !round.is_dying() {
            check!(!pauses.take().is_empty(), "the call returned without a collection");
            let is_freed: bool = allocator.call_static("isCleared", &reference)?;
            check!(is_freed, "an object that was dropped before the call survived it");
        }
        check!(allocator.call_static("isIntact", ())?, "what was kept has changed");
        Ok(())
    })
}

/// No allocation is refused while less than half of the heap is reachable, however many threads
/// compete for the room that a collection makes.
#[jvm_test(
    flags = ["-Xms64m", "-Xmx64m"],
    assumes = [QuietHeap],
    each(race = Operation::ALLOCATING.races_per_collector(&[CriticalRegion])),
)]
fn garbage_never_fills_the_heap(vm: &Vm, race: Race) -> Outcome {
    // Each holds one array of 2 MB at most. Ten fill a young generation while one is held up.
    let rivals = if race.transition == CriticalRegion { 10 } else { 3 };
    let (course, allocator) = (race.start(vm)?, Object::find_class("races/Allocator")?);
    if vm.release() < 16 && allocator.call_static("isUnderZgc", ())? {
        skip!("before JDK 16, ZGC holds back tens of MiB for relocation");
    }
    allocator.call_static::<()>("keep", 4096)?;
    let allocate = allocator.method("allocate")?;
    allocator.call_static::<()>("startRivals", rivals)?;
    let (mut findings, mut refusals) = (Findings::default(), 0);
    findings.check(|| {
        course.run(|_| {
            let before = std::mem::replace(&mut refusals, allocate.call::<i64>(())?);
            check!(refusals == before, "OutOfMemoryError came in a heap of garbage");
            Ok(())
        })
    });
    findings.check(|| {
        allocator.call_static::<()>("stopRivals", ())?;
        check!(allocator.call_static("isIntact", ())?, "what was kept has changed");
        Ok(())
    });
    findings.verdict()
}
