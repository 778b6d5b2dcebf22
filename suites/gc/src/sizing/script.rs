//! Runs the guest `sizing.HeapScript`, and reads its samples.
//!
//! | Step | Does |
//! |---|---|
//! | `hold=N` | Grows or shrinks the live set to N MiB |
//! | `array=N` | Holds one more array of N bytes |
//! | `fill` | Allocates garbage until a collection, and reports how much as `filled` |
//! | `set=FLAG=VALUE` | Changes a manageable flag |
//! | `await=N` | Waits until no more than N MiB are committed |
//! | `ram` | Reports the machine's memory as `ram` |
//! | `resident` | Reports the process's size as `resident KiB` |
//! | `Young`, `Full` | As in `support.Provoke` |

use crate::assume;
pub use crate::workload::MIB;
use jvm_conform_case::prelude::*;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// Short guests start sooner without compilers, and each GC thread wastes some of a small heap.
pub const LEAN: [&str; 2] = ["-Xint", "-XX:ParallelGCThreads=2"];

/// Skips a ZGC that is too old for a small heap.
pub fn require_small_heaps(jvm: &Jvm, gc: Collector) -> Outcome {
    if gc == Collector::Z && jvm.release() < 16 {
        not_applicable!("before JDK 16, ZGC holds back tens of MiB for relocation");
    }
    Ok(())
}

/// The heap after a step, in bytes.
#[derive(Clone, Debug)]
pub struct Sample {
    pub step: String,
    pub collections: u64,
    /// `Runtime.totalMemory`, which leaves out one survivor space of Serial and Parallel.
    pub total: u64,
    /// `Runtime.maxMemory`.
    pub max: u64,
    pub young: u64,
    pub eden: u64,
    pub survivor: u64,
    pub old: u64,
    /// As of the last collection.
    pub old_used: u64,
}

impl FromStr for Sample {
    type Err = ();

    fn from_str(line: &str) -> Result<Self, ()> {
        let (step, figures) = line.split_once(' ').ok_or(())?;
        let figures: Vec<u64> = figures.split(' ').map_while(|word| word.parse().ok()).collect();
        let [collections, total, max, young, eden, survivor, old, old_used] =
            figures.try_into().map_err(drop)?;
        let step = step.to_owned();
        Ok(Self { step, collections, total, max, young, eden, survivor, old, old_used })
    }
}

impl Sample {
    /// All that is committed for the heap.
    pub fn heap(&self, gc: Collector) -> u64 {
        match gc {
            Collector::Serial | Collector::Parallel => self.young + self.old,
            _ => self.total,
        }
    }
}

/// Takes the steps, which spaces separate.
pub fn run(jvm: &Jvm, steps: &str) -> Outcome<Run> {
    let exports = ["sun.management", "sun.management.counter"]
        .map(|package| format!("--add-exports=java.management/{package}=ALL-UNNAMED"));
    let has_counters = jvm.has("vm.hotspot");
    assume::own_sizes(&assume::small_pages(&assume::plain_g1(jvm)))
        .with(|setup| setup.guest = Some("sizing.HeapScript".into()))
        .flags(LEAN)
        .flags("-XX:-DisableExplicitGC")
        .flags(if has_counters { "-XX:+UsePerfData" } else { "-Dcounters=none" })
        .flags((has_counters && jvm.release() > 8).then_some(exports))
        .args(steps.split_whitespace().collect::<Vec<_>>())
        .run()
}

/// A sample at the start, and one after each step.
pub fn samples(jvm: &Jvm, steps: &str) -> Outcome<Vec<Sample>> {
    let samples: Vec<Sample> = run(jvm, steps)?.facts("sample")?;
    check_eq!(samples.len(), 1 + steps.split_whitespace().count(), "the number of samples");
    Ok(samples)
}

/// The JVM, set to give memory back as soon as its collector may.
pub fn eager_to_shrink(jvm: &Jvm, gc: Collector) -> Jvm {
    if gc.is_of_openj9() {
        // Else it keeps the memory while collections take more than a twentieth of the time.
        return jvm.flags(["-Xminf0.1", "-Xmaxf0.2", "-Xmint0.99", "-Xmaxt1"]);
    }
    let wishes: &[(&str, &str)] = match gc {
        Collector::Z => &[("ZUncommitDelay", "ZUncommitDelay=0")],
        Collector::Shenandoah => &[("ShenandoahUncommitDelay", "ShenandoahUncommitDelay=0")],
        // With no throughput goal, the policy aims at footprint however busy the machine is.
        Collector::Parallel => &[
            ("GCTimeRatio", "GCTimeRatio=0"),
            ("UseAdaptiveSizePolicyWithSystemGC", "+UseAdaptiveSizePolicyWithSystemGC"),
        ],
        _ => &[],
    };
    let offered = wishes.iter().filter(|(name, _)| jvm.has(&format!("flag.{name}")));
    jvm.flags(["-XX:MinHeapFreeRatio=10", "-XX:MaxHeapFreeRatio=20"])
        .flags(offered.map(|(_, setting)| format!("-XX:{setting}")).collect::<Vec<_>>())
}

/// A size lies within these MiB in each sample.
#[track_caller]
pub fn check_always(
    samples: &[Sample],
    subject: &str,
    size: impl Fn(&Sample) -> u64,
    mib: RangeInclusive<u64>,
) -> Outcome {
    let first = |is_wrong: &dyn Fn(u64) -> bool| {
        let (index, sample) = samples.iter().enumerate().find(|(_, it)| is_wrong(size(it)))?;
        Some(format!("{} KiB after step {index}, {}", size(sample) >> 10, sample.step))
    };
    let (least, most) = mib.into_inner();
    let mut findings = Findings::default();
    if let Some(sample) = first(&|bytes| bytes < least * MIB) {
        findings.add(format!("{subject} is below its minimum of {least} MiB: {sample}"));
    }
    if let Some(sample) = first(&|bytes| bytes > most * MIB) {
        findings.add(format!("{subject} is above its maximum of {most} MiB: {sample}"));
    }
    findings.verdict()
}
