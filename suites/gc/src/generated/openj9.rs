//! OpenJ9's GC options. Unlike HotSpot, it cannot list them or their ranges.

use jvm_conform_case::Collector::{self, *};

const ANY: &[Collector] = &Collector::OPENJ9_RECLAIMING;
const SWEEPING: &[Collector] = &[Gencon, OptThruput, OptAvgPause];

/// The start of each option, the policies that heed it, and its values. Spaces separate those.
const OPTIONS: [(&str, &[Collector], &str); 30] = [
    ("-Xgcthreads", ANY, "1 3 64"),
    ("-Xsoftmx", ANY, "1m 8m 95m"),
    ("-Xsoftrefthreshold", ANY, "0 1 100000"),
    ("-Xminf", ANY, "0 0.01 0.55"),
    ("-Xmaxf", ANY, "0.35 0.99 1"),
    ("-Xmint", ANY, "0 0.04"),
    ("-Xmaxt", ANY, "0.06 1"),
    ("-Xmine", ANY, "0 1k 95m"),
    ("-Xmaxe", ANY, "1m 95m"),
    ("-Xgcworkpackets", ANY, "1 20 4096"),
    ("-Xgc:tlhInitialSize=", ANY, "8 1024 131072"),
    ("-Xgc:tlhMaximumSize=", ANY, "2048 4096 16777216"),
    ("-Xgc:tlhIncrementSize=", ANY, "8 131072"),
    ("-Xgc:classUnloadingThreshold=", ANY, "0 1 100000"),
    ("-X", ANY, "alwaysclassgc noclassgc"),
    ("-X", ANY, "compactgc nocompactgc compactexplicitgc nocompactexplicitgc"),
    ("-X", SWEEPING, "loa noloa"),
    ("-Xloainitial", SWEEPING, "0 0.01 0.5"),
    ("-Xloamaximum", SWEEPING, "0.05 0.95"),
    ("-Xconcurrentlevel", &[Gencon, OptAvgPause], "0 1 1000"),
    ("-Xconcurrentbackground", &[Gencon, OptAvgPause], "0 2 16"),
    ("-Xconcurrentslack", &[Gencon, OptAvgPause], "0 1m 95m"),
    ("-Xmns", &[Gencon, Balanced], "512k 2m 48m"),
    ("-Xmnx", &[Gencon, Balanced], "1m 8m 90m"),
    ("-Xmox", &[Gencon], "8m 90m"),
    ("-Xgc:scvTenureAge=", &[Gencon], "1 2 14"),
    ("-Xgc:", &[Gencon], "scvNoAdaptiveTenure concurrentScavenge"),
    ("-Xgc:", &[Gencon, Balanced], "breadthFirstScanOrdering dynamicBreadthFirstScanOrdering"),
    ("-Xgc:targetPausetime=", &[Balanced, Metronome], "1 10 1000"),
    ("-Xgc:targetUtilization=", &[Metronome], "1 50 99"),
];

/// For each option of this policy, the ways to write it.
pub fn options_of(gc: Collector) -> Vec<Vec<String>> {
    let own = OPTIONS.iter().filter(|(_, policies, _)| policies.contains(&gc));
    own.map(|(start, _, values)| values.split(' ').map(|it| format!("{start}{it}")).collect())
        .collect()
}
