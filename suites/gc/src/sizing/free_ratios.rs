//! How much of the heap is free after a full collection.

use super::script::{self, MIB, Sample};
use jvm_conform_case::prelude::*;
use std::ops::RangeInclusive;

const HEAP: [&str; 3] = ["-Xms8m", "-Xmx96m", "-Xmn4m"];

/// Serial applies the ratios to the old generation. G1 applies them to the heap, and counts a
/// region that is partly used as full.
fn check_free(sample: &Sample, gc: Collector, percent: RangeInclusive<u64>) -> Outcome {
    let (size, slack) =
        if gc == Collector::G1 { (sample.total, 4 * MIB) } else { (sample.old, MIB / 2) };
    let least = (sample.old_used - MIB / 4) * 100 / (100 - percent.start());
    let most = (sample.old_used + slack) * 100 / (100 - percent.end());
    check_within!(size, least..=most, "the size that should be {percent:?} percent free");
    Ok(())
}

/// A full collection expands the heap until `MinHeapFreeRatio` percent are free, and shrinks it
/// until no more than `MaxHeapFreeRatio` are. Both flags can be changed while the JVM runs.
#[jvm_test(
    assumes = [NoOtherJavaCode],
    flags = [HEAP, "-XX:MinHeapFreeRatio=60", "-XX:MaxHeapFreeRatio=65"],
    each(gc = [Serial, G1]),
    covers = ["MinHeapFreeRatio", "MaxHeapFreeRatio", "HotSpotDiagnosticMXBean.setVMOption"],
)]
fn full_collections_keep_the_ratios(jvm: Jvm, gc: Collector) -> Outcome {
    // Serial shrinks in four steps, the last of which also removes all dead objects.
    let phases = [
        ("hold=20 Full Full", 60..=65),
        ("hold=8 Full Full Full Full Full Full Full Full", 60..=65),
        ("set=MinHeapFreeRatio=20 set=MaxHeapFreeRatio=30 Full Full Full Full", 20..=30),
        ("set=MaxHeapFreeRatio=85 set=MinHeapFreeRatio=80 Full", 80..=85),
    ];
    let samples = script::samples(&jvm, &phases.clone().map(|(steps, _)| steps).join(" "))?;
    let mut taken = 0;
    for (steps, percent) in phases {
        taken += steps.split(' ').count();
        check_free(&samples[taken], gc, percent)?;
    }
    Ok(())
}

/// With `-ShrinkHeapInSteps`, Serial shrinks the heap to its target in one full collection.
#[jvm_test(
    requires = "gc.serial & flag.ShrinkHeapInSteps",
    assumes = [NoOtherJavaCode],
    flags = [HEAP, "-XX:+UseSerialGC", "-XX:-ShrinkHeapInSteps"],
    covers = ["ShrinkHeapInSteps"],
)]
fn heap_shrinks_at_once_if_told_to(jvm: Jvm) -> Outcome {
    let jvm = script::eager_to_shrink(&jvm, Collector::Serial);
    let samples = script::samples(&jvm, "hold=20 Full hold=6 Full")?;
    check_within!(samples[4].old_used, ..10 * MIB, "what the old generation holds");
    check_free(&samples[4], Collector::Serial, 10..=20)
}
