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

/// A line for each flag, with the collection that promotes under it, out of so many.
fn promotions(jvm: &Jvm, trials: [(&str, usize); 2]) -> Outcome<String> {
    let line = |(flag, collections)| {
        Ok(match promoting_collection(&jvm.flags(flag), collections)? {
            Some(number) => format!("{flag}: promoted in collection {number}\n"),
            None => format!("{flag}: still young after {collections} collections\n"),
        })
    };
    trials.into_iter().map(line).collect()
}

/// While the survivor space has room, an object is copied within the young generation
/// `MaxTenuringThreshold` times, and the next collection promotes it.
#[jvm_test(flags = [ROOMY], each(gc = [Serial, Parallel, G1]), covers = ["MaxTenuringThreshold"])]
fn threshold_is_the_age_of_promotion(jvm: Jvm, gc: Collector) -> Outcome {
    let trials = [("-XX:MaxTenuringThreshold=0", 1), ("-XX:MaxTenuringThreshold=3", 4)];
    jvm.common_snapshot(promotions(&jvm, trials)?)
}

/// Under Parallel, `AlwaysTenure` promotes survivors in their first collection, and `NeverTenure`
/// keeps them young beyond the largest threshold.
#[jvm_test(
    requires = "gc.parallel & flag.AlwaysTenure & flag.NeverTenure",
    flags = ["-XX:+UseParallelGC", ROOMY],
    covers = ["AlwaysTenure", "NeverTenure", "MaxTenuringThreshold"],
)]
fn always_and_never_tenure(jvm: Jvm) -> Outcome {
    jvm.snapshot(promotions(&jvm, [("-XX:+AlwaysTenure", 1), ("-XX:+NeverTenure", 18)])?)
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
