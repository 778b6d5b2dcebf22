//! Assumptions that many cases share. A launch is skipped under a user's flag that breaks one.

use crate::generated::flags::name_in;
use jvm_conform_case::prelude::*;

/// The guest lives on after an `OutOfMemoryError`.
pub const SURVIVAL: [&str; 3] =
    ["ExitOnOutOfMemoryError", "CrashOnOutOfMemoryError", "OnOutOfMemoryError"];

/// G1 does not collect by the clock, and `System.gc()` is a full pause.
const PLAIN_G1: [&str; 2] = ["G1PeriodicGCInterval", "ExplicitGCInvokesConcurrent"];

/// The flags that move the heap's sizes or how they change, and the collectors that heed each.
const SIZING: [(&[Collector], &[&str]); 8] = [
    (&Collector::ALL, &["MinHeapSize", "MinHeapDeltaBytes", "AggressiveHeap", "ErgoHeapSizeLimit"]),
    (&Collector::ALL, &["TLABSize", "MinTLABSize"]),
    (&[Collector::Serial], &["PretenureSizeThreshold"]),
    (
        &[Collector::Serial, Collector::Parallel, Collector::G1, Collector::Cms],
        &["NewSize", "MaxNewSize", "OldSize", "NewRatio", "SurvivorRatio"],
    ),
    (
        &[Collector::Parallel],
        &["UseAdaptiveSizePolicy", "InitialSurvivorRatio", "MinSurvivorRatio", "UseNUMA"],
    ),
    (&[Collector::G1], &["G1HeapRegionSize"]),
    (&[Collector::Z], &["ZUncommit"]),
    (
        &[Collector::Shenandoah],
        &["ShenandoahUncommit", "ShenandoahRegionSize", "ShenandoahMinRegionSize"],
    ),
];

fn sets(setup: &Setup, name: &str) -> bool {
    setup.flags.iter().any(|flag| name_in(flag) == name)
}

/// Each of these flags has its default, unless the case sets it.
pub fn defaults(jvm: &Jvm, names: &[&'static str]) -> Jvm {
    jvm.with(|setup| assume_defaults(setup, names))
}

/// Sizes would be rounded to larger pages, and the heap to 512 of the system's own.
pub fn small_pages(jvm: &Jvm) -> Jvm {
    let jvm = jvm.with(|setup| setup.require("!os.large_pages"));
    defaults(&jvm, &["UseLargePages", "UseTransparentHugePages"])
}

/// If the case runs G1, that collects only when and how the case tells it to.
pub fn plain_g1(jvm: &Jvm) -> Jvm {
    jvm.with(|setup| {
        if sets(setup, "UseG1GC") {
            assume_defaults(setup, &PLAIN_G1);
        }
    })
}

/// The case's own flags are all that size the heap of its collector.
pub fn own_sizes(jvm: &Jvm) -> Jvm {
    jvm.with(|setup| {
        for (collectors, names) in SIZING {
            if collectors.iter().any(|gc| sets(setup, &gc.flag_name())) {
                assume_defaults(setup, names);
            }
        }
    })
}

fn assume_defaults(setup: &mut Setup, names: &[&'static str]) {
    for name in names {
        if !sets(setup, name) {
            setup.assumes.push(Assumption::Unset(name));
        }
    }
}
