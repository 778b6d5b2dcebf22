//! G1's regions, and the objects that are too large for them.

use crate::sizing::script::{self, MIB};
use jvm_conform_case::prelude::*;

/// An object of more than half a region is humongous: it is allocated in the old generation. A
/// smaller one is young.
#[jvm_test(
    requires = "gc.g1",
    flags = [
        "-XX:+UseG1GC", "-XX:G1HeapRegionSize={region}m", format!("-Xms{}m", 32 * region),
        format!("-Xmx{}m", 48 * region), format!("-Xmn{}m", 8 * region),
    ],
    each(region = [1, 4]),
    covers = ["G1HeapRegionSize"],
)]
fn half_a_region_is_the_humongous_threshold(jvm: Jvm, region: u64) -> Outcome {
    let half = region * MIB / 2;
    // The header takes an array of half a region's length over the threshold.
    let [below, above] = [half - 64, half].map(|length| format!("array={length} ").repeat(6));
    let samples = script::samples(&jvm, &format!("Full {below} {above}"))?;
    check_eq!(samples[13].collections, samples[1].collections, "the number of collections");
    let growth = |index: usize| samples[index].old_used.saturating_sub(samples[1].old_used);
    check_within!(growth(7), ..half, "the old generation's growth by six small arrays");
    // The figure may lack up to a region, and may count an array as all of its region.
    check_within!(growth(13), 4 * half..=13 * half, "its growth by six large arrays");
    Ok(())
}
