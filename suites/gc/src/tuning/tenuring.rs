//! When survivors move to the old generation.

use crate::sizing::script::{self, MIB};
use jvm_conform_case::prelude::*;

/// Survivor spaces of 6 MiB or more that may be filled, so that only age promotes the cohort.
const ROOMY: [&str; 6] = [
    "-Xms64m",
    "-Xmx64m",
    "-Xmn18m",
    "-XX:SurvivorRatio=1",
    "-XX:TargetSurvivorRatio=100",
    "-XX:-UseAdaptiveSizePolicy",
];

/// Which of so many young collections, counted from 1, moves 3 MiB of new objects to the old
/// generation. A full collection first takes all other objects there.
fn promoting_collection(jvm: &Jvm, collections: usize) -> Outcome<Option<usize>> {
    let samples = script::samples(jvm, &format!("Full hold=3 {}", "fill ".repeat(collections)))?;
    let (before, after) = (&samples[1], &samples[3..]);
    let taken = after[collections - 1].collections - before.collections;
    check_eq!(taken, collections as u64, "the number of collections");
    let is_promoted = |sample: &script::Sample| sample.old_used > before.old_used + 3 * MIB / 2;
    Ok(after.iter().position(is_promoted).map(|index| index + 1))
}

/// While the survivor space has room, an object is copied within the young generation
/// `MaxTenuringThreshold` times, and the next collection promotes it.
#[jvm_test(flags = [ROOMY], each(gc = [Serial, Parallel, G1]), covers = ["MaxTenuringThreshold"])]
fn threshold_is_the_age_of_promotion(jvm: Jvm, gc: Collector) -> Outcome {
    for threshold in [0, 3] {
        let jvm = jvm.flags(format!("-XX:MaxTenuringThreshold={threshold}"));
        let promoting = promoting_collection(&jvm, threshold + 1)?;
        check_eq!(promoting, Some(threshold + 1), "the collection in which {gc:?} promotes");
    }
    Ok(())
}

/// Under Parallel, `AlwaysTenure` promotes survivors in their first collection, and `NeverTenure`
/// keeps them young beyond the largest threshold.
#[jvm_test(
    requires = "gc.parallel & flag.AlwaysTenure & flag.NeverTenure",
    flags = ["-XX:+UseParallelGC", ROOMY],
    covers = ["AlwaysTenure", "NeverTenure", "MaxTenuringThreshold"],
)]
fn always_and_never_tenure(jvm: Jvm) -> Outcome {
    let always = promoting_collection(&jvm.flags("-XX:+AlwaysTenure"), 1)?;
    check_eq!(always, Some(1), "the promoting collection with AlwaysTenure");
    let never = promoting_collection(&jvm.flags("-XX:+NeverTenure"), 18)?;
    check_eq!(never, None, "the promoting collection with NeverTenure");
    Ok(())
}

/// Survivors that take more than `TargetSurvivorRatio` percent of their space lower the threshold,
/// so that the next collection promotes them. These take half.
#[jvm_test(
    requires = "gc.serial",
    flags = ["-XX:+UseSerialGC", ROOMY, "-XX:TargetSurvivorRatio=40"],
    covers = ["TargetSurvivorRatio", "MaxTenuringThreshold"],
)]
fn crowded_survivors_are_promoted_early(jvm: Jvm) -> Outcome {
    check_eq!(promoting_collection(&jvm, 2)?, Some(2), "the promoting collection");
    Ok(())
}

/// Serial allocates an object above `PretenureSizeThreshold` in the old generation, and one below
/// it in the young.
#[jvm_test(
    requires = "gc.serial & flag.PretenureSizeThreshold",
    flags = ["-XX:+UseSerialGC", ROOMY, "-XX:PretenureSizeThreshold=2m"],
    covers = ["PretenureSizeThreshold"],
)]
fn large_objects_are_pretenured(jvm: Jvm) -> Outcome {
    let steps = format!("Full array={} array={} fill", 2 * MIB - 64, 2 * MIB);
    let samples = script::samples(&jvm, &steps)?;
    let growth = samples[4].old_used.saturating_sub(samples[1].old_used);
    check_within!(growth, 2 * MIB..3 * MIB, "the old generation's growth");
    Ok(())
}
