//! The young generation's share of the heap, and the survivor spaces' share of that.

use super::script::{self, MIB, check_always, eager_to_shrink};
use jvm_conform_case::prelude::*;
use std::ops::RangeInclusive;

/// The live set grows and shrinks, with young and full collections at both ends.
const TIDE: &str = "fill hold=20 Full fill hold=0 Full Full Full Full fill fill";

/// A way to bound the young generation of a heap of up to 64 MiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bound {
    Sizes,
    /// More than the default ratio would give.
    Xmn,
    Ratio,
}

impl Parameter for Bound {
    fn configure(self, setup: &mut Setup) {
        setup.add_flags(match self {
            Self::Sizes => &["-XX:NewSize=8m", "-XX:MaxNewSize=12m"][..],
            Self::Xmn => &["-Xmn24m"],
            Self::Ratio => &["-XX:NewRatio=7"],
        });
    }
}

impl Bound {
    fn mib(self) -> RangeInclusive<u64> {
        match self {
            Self::Sizes => 8..=12,
            Self::Xmn => 24..=24,
            Self::Ratio => 8..=8,
        }
    }
}

/// `NewSize` and `MaxNewSize` bound the young generation from below and above, and `-Xmn` sets
/// both. The heap keeps its own bounds meanwhile.
#[jvm_test(
    assumes = [NoOtherJavaCode],
    flags = ["-Xms32m", "-Xmx64m"],
    each(gc = [Serial, Parallel], bound = [Sizes, Xmn]),
    covers = ["NewSize", "MaxNewSize"],
)]
fn young_stays_within_bounds(jvm: Jvm, gc: Collector, bound: Bound) -> Outcome {
    let samples = script::samples(&eager_to_shrink(&jvm, gc), TIDE)?;
    let floor = *bound.mib().start();
    check_always(&samples[..1], "the initial young generation", |s| s.young, floor..=floor)?;
    check_always(&samples, "the young generation", |sample| sample.young, bound.mib())?;
    check_always(&samples, "the heap", |sample| sample.heap(gc), 32..=64)
}

/// G1 sizes the young generation for its pause goal, but within the bounds that are set. That
/// shows in how much can be allocated between two collections.
#[jvm_test(
    requires = "gc.g1",
    assumes = [NoOtherJavaCode, Unset("SurvivorRatio")],
    flags = ["-XX:+UseG1GC", "-Xms64m", "-Xmx64m", "-XX:G1HeapRegionSize=1m"],
    each(bound = [Sizes, Ratio]),
    covers = ["NewSize", "MaxNewSize", "NewRatio"],
)]
fn g1_collects_within_bounds(jvm: Jvm, bound: Bound) -> Outcome {
    let (floor, ceiling) = bound.mib().into_inner();
    let pause_goals = if floor == ceiling { &[200][..] } else { &[1, 5000] };
    for goal in pause_goals {
        let jvm = jvm.flags(format!("-XX:MaxGCPauseMillis={goal}"));
        let run = script::run(&jvm, "hold=4 Full fill fill hold=0 Full fill")?;
        let filled: Vec<u64> = run.facts("filled")?;
        check_eq!(filled.len(), 3);
        for bytes in filled {
            // The survivors take a region, and the ends of regions and buffers are wasted.
            let expected = (floor - 2) * MIB..=ceiling * MIB;
            check_within!(bytes, expected, "eden, with a pause goal of {goal} ms,");
        }
    }
    Ok(())
}

/// With `NewRatio=3`, the young generation is a quarter of the initial heap, and never more than a
/// quarter of the largest. Without adaptive sizing, `SurvivorRatio=3` keeps each survivor space at
/// a fifth of that, and a collection comes when the rest is full. Only Parallel is documented to
/// keep the ratio for the whole run: Serial may grow eden alone when the heap is nearly full.
#[jvm_test(
    assumes = [NoOtherJavaCode],
    flags = [
        "-Xms40m", "-Xmx64m", "-XX:NewRatio=3", "-XX:SurvivorRatio=3", "-XX:-UseAdaptiveSizePolicy",
    ],
    each(gc = [Serial, Parallel]),
    covers = ["NewRatio", "NewSize", "MaxNewSize", "SurvivorRatio", "UseAdaptiveSizePolicy"],
)]
fn ratios_divide_the_heap(jvm: Jvm, gc: Collector) -> Outcome {
    let run = script::run(&jvm, "Full fill hold=34 Full hold=0 Full fill")?;
    let samples: Vec<script::Sample> = run.facts("sample")?;
    check_eq!((samples[0].young, samples[0].old), (10 * MIB, 30 * MIB), "the initial generations");
    check_always(&samples, "the young generation", |sample| sample.young, 1..=16)?;
    check_always(&samples, "the old generation", |sample| sample.old, 1..=48)?;
    for sample in &samples {
        let (fifth, step) = (sample.young / 5, &sample.step);
        let share = if gc == Collector::Serial { fifth.min(samples[0].young / 5) } else { fifth };
        check_within!(sample.survivor, share - MIB / 2..=fifth, "a survivor space after {step}");
        check_eq!(sample.eden, sample.young - 2 * sample.survivor, "{gc:?}'s eden after {step}");
    }
    let keeps_ratio = samples.iter().all(|sample| sample.survivor + MIB / 2 >= sample.young / 5);
    jvm.observe("survivor spaces grow with eden", keeps_ratio);
    let edens = samples.windows(2).filter(|pair| pair[1].step == "fill").map(|pair| pair[0].eden);
    let filled: Vec<u64> = run.facts("filled")?;
    check_eq!(filled.len(), 2);
    for (eden, bytes) in edens.zip(filled) {
        check_within!(bytes, eden - MIB..=eden + MIB / 4, "what fits into eden");
    }
    Ok(())
}
