//! `ForceGarbageCollection`, `GarbageCollectionStart` and `GarbageCollectionFinish`.

mod object_free;

use jvm_conform_case::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edge {
    Start,
    Finish,
}

/// ZGC takes a third of a second for each GiB that it starts with, by default 1/64 of the machine.
pub fn small_start(gc: Collector) -> Option<&'static str> {
    (gc == Collector::Z).then_some("-Xms16m")
}

/// Enables both events, the end of a pause first so that no start is left without it.
fn record_pauses(vm: &Vm) -> Outcome<Recorder<Edge>> {
    let edges = vm.record(|_, _: GarbageCollectionFinish| Ok(Some(Edge::Finish)))?;
    let writer = edges.clone();
    vm.on(move |_, _: GarbageCollectionStart| {
        writer.push(Edge::Start);
        Ok(())
    })?;
    vm.enable::<GarbageCollectionStart>(None)?;
    Ok(edges)
}

/// Starts and finishes alternate, in forced collections and in those that allocation causes. Each
/// of these collectors has pauses.
#[jvm_test(
    guest = "gc_events.Garbage",
    flags = ["-Xmx64m"],
    capabilities = [can_generate_garbage_collection_events],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["GarbageCollectionStart", "GarbageCollectionFinish", "ForceGarbageCollection"],
)]
fn pauses_come_in_pairs(vm: &Vm, gc: Collector) -> Outcome {
    let recorder = record_pauses(vm)?;
    vm.force_garbage_collection()?;
    let mut edges = recorder.take();
    check!(edges.ends_with(&[Edge::Finish]) || edges.len() > 2, "a forced {gc:?} gave {edges:?}");
    vm.run("churn", ())?;
    let caused = recorder.take();
    check_within!(caused.len(), 2.., "the number of events while the heap overflowed");
    edges.extend(caused);
    // Pauses may have ended before the starts were enabled, and one may be going on.
    let edges = &edges[edges.iter().take_while(|edge| **edge == Edge::Finish).count()..];
    let is_paired = edges.chunks(2).all(|pair| [Edge::Start, Edge::Finish].starts_with(pair));
    check!(is_paired, "the events are {edges:?}");
    Ok(())
}

/// There is one pair for each collection that the collector's beans count. Each of the two events
/// stops when it is disabled.
#[jvm_test(
    assumes = [NoOtherCollections],
    guest = "gc_events.Garbage",
    flags = ["-Xms64m", "-Xmx64m", "-Xmn8m"],
    capabilities = [can_generate_garbage_collection_events],
    each(gc = [Serial, G1, Gencon]),
    covers = ["GarbageCollectionStart", "GarbageCollectionFinish", "ForceGarbageCollection"],
)]
fn one_pair_for_each_collection(vm: &Vm, gc: Collector) -> Outcome {
    let (collections, churn) = (vm.method("collections")?, vm.method("churn")?);
    collections.call::<()>(())?;
    // This empties the young generation, so that no collection comes between here and the count.
    vm.force_garbage_collection()?;
    let (edges, before) = (record_pauses(vm)?, collections.call::<i64>(())?);
    churn.call::<()>(())?;
    vm.force_garbage_collection()?;
    let count = (collections.call::<i64>(())? - before) as usize;
    check_within!(count, 5.., "the number of collections under {gc:?}");
    check_eq!(edges.take(), [Edge::Start, Edge::Finish].repeat(count));

    vm.disable::<GarbageCollectionStart>(None)?;
    vm.force_garbage_collection()?;
    check_eq!(edges.take(), [Edge::Finish], "the events with the start disabled");
    vm.enable::<GarbageCollectionStart>(None)?;
    vm.disable::<GarbageCollectionFinish>(None)?;
    vm.force_garbage_collection()?;
    check_eq!(edges.take(), [Edge::Start], "the events with the finish disabled");
    Ok(())
}

/// A forced collection needs no capability, is over when the function returns, and takes place even
/// where `System.gc()` is switched off.
#[jvm_test(
    requires = "flag.DisableExplicitGC",
    assumes = [QuietHeap],
    guest = "gc_events.Garbage",
    flags = ["-XX:+DisableExplicitGC", small_start(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["ForceGarbageCollection"],
)]
fn forced_collection_ignores_disable_explicit_gc(vm: &Vm, gc: Collector) -> Outcome {
    for _ in 0..3 {
        let reference: Object = vm.call("weaklyHeld", ())?;
        let weak = vm.call::<Object>("make", 1)?.downgrade()?;
        vm.force_garbage_collection()?;
        check_eq!(weak.upgrade()?, None, "the object of a weak global reference");
        check_eq!(reference.call::<Option<Object>>("get", ())?, None, "{gc:?}'s weak referent");
    }
    Ok(())
}
