//! What aimed workloads cost in collections. A collector that wastes them gives no wrong answer.
//!
//! The order of magnitude is observed, and only plain waste fails.

use jvm_conform_case::prelude::*;

/// A sound collector needs at most about ten for any of the workloads.
const PLAIN_WASTE: u64 = 60;

/// The methods of `costs/Costs.java`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Workload {
    /// Small objects, all of them live, until the heap is full.
    FillWithSmall,
    /// The same with arrays of a mebibyte.
    FillWithLarge,
    /// Arrays that nearly fill the old generation, and then small objects.
    FillAroundHuge,
    /// Garbage of three times the heap's size, beside a heap that is half full.
    SmallGarbage,
    /// The same with arrays of a mebibyte.
    LargeGarbage,
    /// Classes that are loaded and dropped.
    ClassGarbage,
    /// Direct buffers that are dropped, of half their limit in all.
    BufferGarbage,
}

impl Parameter for Workload {}

/// The collectors that have full collections as a last resort, and count them apart.
const STOPPING: [Collector; 3] = [Collector::Serial, Collector::Parallel, Collector::G1];

/// Filling the heap once, or making garbage of a few times its size, takes no more than a few dozen
/// full collections.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "costs.Costs",
    flags = ["-Xms48m", "-Xmx48m"],
    args = ["{workload:?}", PLAIN_WASTE.to_string()],
    each(gc = STOPPING, workload = [FillWithSmall, FillWithLarge, FillAroundHuge, SmallGarbage, LargeGarbage, ClassGarbage, BufferGarbage]),
)]
fn few_full_collections(jvm: Jvm, gc: Collector, workload: Workload) -> Outcome {
    let jvm = crate::assume::defaults(&crate::assume::own_sizes(&jvm), &crate::assume::SURVIVAL);
    let full: u64 = jvm.run()?.fact("full collections")?;
    jvm.observe("full collections", if full < PLAIN_WASTE / 2 { "a few" } else { "dozens" });
    check!(full < PLAIN_WASTE, "it took {PLAIN_WASTE} full collections or more");
    Ok(())
}
