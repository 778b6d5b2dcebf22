//! The floor and the ceiling of the whole heap.

use super::script::{self, MIB, Sample, check_always, eager_to_shrink};
use jvm_conform_case::prelude::*;

/// Serial shrinks in four steps.
const RELEASE: &str = "hold=0 Full Full Full Full";

/// G1 commits regions for archived objects on top of the initial size, and Shenandoah may put the
/// first objects into regions outside it.
fn check_initial_size(start: &Sample, gc: Collector, mib: u64) -> Outcome {
    let extra = if matches!(gc, Collector::G1 | Collector::Shenandoah) { 4 } else { 0 };
    let start = std::slice::from_ref(start);
    check_always(start, "the initial heap", |sample| sample.heap(gc), mib..=mib + extra)
}

/// The heap starts at `-Xms`, grows with the live set and shrinks after it. It never has less than
/// `-Xms` or more than `-Xmx`, and `Runtime.maxMemory` promises no more than that. Metronome's heap
/// has one size.
#[jvm_test(
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    flags = ["-Xms20m", "-Xmx64m"],
    each(gc = Collector::reclaiming_on_any_jvm().filter(|gc| *gc != Collector::Metronome)),
    covers = ["InitialHeapSize", "MaxHeapSize", "Runtime.totalMemory", "Runtime.maxMemory"],
)]
fn stays_between_xms_and_xmx(jvm: Jvm, gc: Collector) -> Outcome {
    script::require_small_heaps(&jvm, gc)?;
    // These two give memory back in a thread of their own.
    let settling = if matches!(gc, Collector::Z | Collector::Shenandoah) { "await=20" } else { "" };
    let steps = format!("hold=26 Full {RELEASE} {settling} Full Young Full");
    let samples = script::samples(&eager_to_shrink(&jvm, gc), &steps)?;
    let mut findings = Findings::default();
    findings.check(|| check_initial_size(&samples[0], gc, 20));
    findings.check(|| check_always(&samples, "the heap", |sample| sample.heap(gc), 20..=64));
    findings.check(|| check_always(&samples, "Runtime.maxMemory", |sample| sample.max, 48..=64));
    findings.check(|| {
        let grown = samples[2].heap(gc);
        check_within!(grown, 26 * MIB.., "the heap that holds 26 MiB");
        let has_shrunk = samples[3..].iter().any(|sample| sample.heap(gc) < grown);
        check!(has_shrunk, "the empty heap kept its {grown} bytes");
        Ok(())
    });
    findings.verdict()
}

/// With `-Xms` equal to `-Xmx`, the heap keeps that size however empty it is.
#[jvm_test(
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    flags = ["-Xms32m", "-Xmx32m"],
    each(gc = [Serial, Parallel, G1, Gencon, OptThruput, OptAvgPause, Balanced, Metronome]),
    covers = ["InitialHeapSize", "MaxHeapSize"],
)]
fn equal_xms_and_xmx_fix_the_size(jvm: Jvm, gc: Collector) -> Outcome {
    let steps = format!("hold=4 Full {RELEASE} Young Full");
    let samples = script::samples(&eager_to_shrink(&jvm, gc), &steps)?;
    check_always(&samples, "the heap", |sample| sample.heap(gc), 32..=32)
}

/// `MinHeapSize` is a floor of its own below `InitialHeapSize`.
#[jvm_test(
    requires = "flag.MinHeapSize",
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    flags = ["-XX:MinHeapSize=24m", "-XX:InitialHeapSize=48m", "-XX:MaxHeapSize=64m"],
    each(gc = [Parallel, G1]),
    covers = ["MinHeapSize", "InitialHeapSize", "MaxHeapSize"],
)]
fn min_heap_size_is_the_floor(jvm: Jvm, gc: Collector) -> Outcome {
    let steps = format!("{RELEASE} Young Full");
    let samples = script::samples(&eager_to_shrink(&jvm, gc), &steps)?;
    check_initial_size(&samples[0], gc, 48)?;
    check!(samples.iter().any(|s| s.heap(gc) < 48 * MIB), "the empty heap kept its initial size");
    check_always(&samples, "the heap", |sample| sample.heap(gc), 24..=64)
}

/// Epsilon grows the heap as far as `-Xmx` allows, also for an array that is larger than both the
/// free and the uncommitted part.
#[jvm_test(
    requires = "gc.epsilon",
    assumes = [NoOtherJavaCode],
    flags = [Collector::Epsilon.flags(), "-Xms32m", "-Xmx48m"],
    covers = ["UseEpsilonGC", "MaxHeapSize"],
    bug = "JDK-8328168",
)]
fn epsilon_grows_to_fit_an_array(jvm: Jvm) -> Outcome {
    let samples = script::samples(&jvm, &format!("hold=8 array={}", 28 * MIB))?;
    check_initial_size(&samples[0], Collector::Epsilon, 32)?;
    check_always(&samples[2..], "the heap", |sample| sample.total, 36..=48)
}

/// Without `-Xms` and `-Xmx`, the sizes are the given percentages of `MaxRAM`, or where that flag
/// is gone, of the machine's memory. For a small heap, `MinRAMPercentage` gives the maximum.
#[jvm_test(
    requires = "gc.serial & flag.MaxRAMPercentage",
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    flags = [Collector::Serial.flags()],
    covers = [
        "MaxRAM", "InitialRAMPercentage", "MinRAMPercentage", "MaxRAMPercentage", "InitialHeapSize",
        "MaxHeapSize",
    ],
)]
fn percentages_of_ram_give_the_sizes(jvm: Jvm) -> Outcome {
    let (jvm, ram) = match jvm.has("flag.MaxRAM") {
        true => (jvm.flags("-XX:MaxRAM=1g"), 1024 * MIB),
        false => (jvm.clone(), script::run(&jvm, "ram")?.fact("ram")?),
    };
    // A little less, since sizes are rounded up.
    let percent = |mib: u64| (mib * MIB - 4096) as f64 * 100.0 / ram as f64;
    for (initial, if_small, maximum) in [(64, 384, 192), (10, 60, 60)] {
        let shares = [("Initial", initial), ("Min", if_small), ("Max", 192)];
        let flags =
            shares.map(|(name, mib)| format!("-XX:{name}RAMPercentage={:.9}", percent(mib)));
        let samples = script::samples(&jvm.flags(flags), "")?;
        check_initial_size(&samples[0], Collector::Serial, initial)?;
        // One survivor space, a thirtieth of the heap, is left out.
        check_always(&samples, "Runtime.maxMemory", |s| s.max, maximum * 19 / 20..=maximum)?;
    }
    Ok(())
}

/// With `G1PeriodicGCInterval`, an idle JVM collects and gives memory back, down to `-Xms`
/// (JEP 346).
#[jvm_test(
    requires = "gc.g1 & flag.G1PeriodicGCInterval",
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    flags = ["-XX:+UseG1GC", "-Xms16m", "-Xmx64m", "-XX:G1PeriodicGCInterval=50"],
    covers = ["G1PeriodicGCInterval"],
)]
fn idle_g1_gives_memory_back(jvm: Jvm) -> Outcome {
    let samples =
        script::samples(&eager_to_shrink(&jvm, Collector::G1), "hold=24 hold=0 await=16")?;
    check_always(&samples[1..2], "the busy heap", |sample| sample.total, 24..=64)?;
    check_always(&samples[3..], "the idle heap", |sample| sample.total, 16..=16)
}

/// With `AlwaysPreTouch`, the whole initial heap is resident before the guest has used it.
#[jvm_test(
    requires = "os.linux",
    flags = ["-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch"],
    each(gc = [Parallel, G1]),
    covers = ["AlwaysPreTouch"],
)]
fn pretouched_heap_is_resident(jvm: Jvm, gc: Collector) -> Outcome {
    let resident: u64 = script::run(&jvm, "resident")?.fact("resident KiB")?;
    check_within!(resident >> 10, 96.., "the process's size in MiB under {gc:?}");
    Ok(())
}
