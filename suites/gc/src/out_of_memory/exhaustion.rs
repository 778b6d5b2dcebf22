//! The error that each shortage throws, and life after it.

use super::{LINKS_IN_FULL_HEAP, SMALL_HEAP, plain};
use crate::compiled;
use crate::sizing::script::{LEAN, MIB, require_small_heaps};
use jvm_conform_case::prelude::*;

/// The heap grows until most of `-Xmx` is used, and then throws "Java heap space". What the guest
/// holds is unharmed, and once it lets go, it can have as much again.
#[jvm_test(
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    guest = "out_of_memory.HeapExhaustion",
    args = ["2"],
    flags = [SMALL_HEAP],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["MaxHeapSize"],
)]
fn full_heap_throws_and_recovers(jvm: Jvm, gc: Collector) -> Outcome {
    require_small_heaps(&jvm, gc)?;
    let run = plain(&jvm).run()?;
    check_eq!(run.facts::<String>("error")?, ["Java heap space"; 2]);
    let links: Vec<u64> = run.facts("links")?;
    check_eq!(run.facts::<u64>("intact")?, links, "the number of intact links");
    for count in links {
        check_within!(count, LINKS_IN_FULL_HEAP, "the number of links in the full heap");
    }
    Ok(())
}

/// An array that takes most of what `-Xmx` allows is allocated, though the heap has to grow
/// fivefold for it. One that is larger than the heap is refused, and the next one still fits.
#[jvm_test(
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    guest = "out_of_memory.Shortages",
    args = ["LargeArray", "FittingArray"],
    flags = [LEAN, "-Xms8m", "-Xmx72m"],
    each(gc = [Serial, Parallel, Gencon, OptThruput, OptAvgPause, Balanced]),
    covers = ["MaxHeapSize"],
)]
fn heap_grows_before_it_throws(jvm: Jvm, gc: Collector) -> Outcome {
    let errors: Vec<String> = plain(&jvm).run()?.facts("error")?;
    check_eq!(errors, ["Java heap space"], "the errors under {gc:?}");
    Ok(())
}

/// Making an array throws `NegativeArraySizeException` if its length is negative, "Java heap space"
/// if it exceeds the heap, also where its size in bytes overflows 32 bits, and "Requested array
/// size exceeds VM limit" at the largest length.
#[jvm_test(
    requires = "gc.serial",
    guest = "out_of_memory.OversizedArrays",
    flags = ["-XX:+UseSerialGC", "-Xmx32m"],
    each(tier = [Interpreted, C2, Graal]),
)]
fn oversized_arrays_throw(jvm: Jvm, tier: Tier) -> Outcome {
    let lengths = [1000, -1, i32::MIN, (1 << 29) + 1, i32::MAX].map(|length| length.to_string());
    let run = compiled::run(
        &plain(&jvm).args(&lengths),
        tier,
        "out_of_memory.OversizedArrays::allocate",
    )?;
    let mut lines = Vec::new();
    for length in lengths {
        for way in run.facts::<String>(&length)? {
            // A JVM may add details to either message.
            let parts = if way.contains("OutOfMemoryError") { 3 } else { 2 };
            lines.push(format!(
                "{length}, {}",
                Vec::from_iter(way.split(": ").take(parts)).join(": ")
            ));
        }
    }
    jvm.common_snapshot(lines.join("\n"))
}

/// Fills a pool for class metadata twice, and checks the error, the ceiling and the recovery.
fn exhaust_metadata(jvm: &Jvm, pool: &str, message: &str, mib: u64) -> Outcome {
    let run = plain(jvm).flags(LEAN).flags(["-Xms64m", "-Xmx64m"]).args([pool, "2"]).run()?;
    check_eq!(run.facts::<String>("error")?, [message; 2]);
    for committed in run.facts::<u64>("committed")? {
        check_within!(committed, mib * MIB * 3 / 4..=mib * MIB, "the size of the full {pool}");
    }
    let classes: Vec<u64> = run.facts("classes")?;
    check_within!(classes[0], 4.., "the number of classes that fit");
    check_within!(classes[1], classes[0] * 3 / 4.., "the number that fit after those were dropped");
    Ok(())
}

/// Class metadata never takes more than `MaxMetaspaceSize`; the class that does not fit throws
/// "Metaspace". The JVM unloads unreachable classes before it throws again.
#[jvm_test(
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.MetaspaceExhaustion",
    flags = ["-XX:MaxMetaspaceSize=10m"],
    each(gc = [G1, Shenandoah, Z]),
    covers = ["MaxMetaspaceSize", "ClassUnloading"],
)]
fn full_metaspace_throws_and_recovers(jvm: Jvm, gc: Collector) -> Outcome {
    if gc == Collector::Z && jvm.release() < 12 {
        not_applicable!("ZGC unloads classes from JDK 12 on");
    }
    exhaust_metadata(&jvm, "Metaspace", "Metaspace", 10)
}

/// `CompressedClassSpaceSize` is a ceiling of its own, with a message of its own.
#[jvm_test(
    requires = "gc.serial & flag.CompressedClassSpaceSize & !(vm.zero & jdk <= 11)",
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.MetaspaceExhaustion",
    flags = ["-XX:+UseSerialGC", "-XX:+UseCompressedOops"],
    covers = ["CompressedClassSpaceSize", "UseCompressedClassPointers", "ClassUnloading"],
)]
fn full_class_space_throws_and_recovers(jvm: Jvm) -> Outcome {
    // Elastic metaspace (JEP 387) rounds the size up to its largest chunk.
    let mib = if jvm.release() < 16 { 2 } else { 16 };
    let jvm = jvm.flags(format!("-XX:CompressedClassSpaceSize={mib}m"));
    exhaust_metadata(&jvm, "Compressed Class Space", "Compressed class space", mib)
}

/// Direct buffers can take `MaxDirectMemorySize` bytes together, and not one more. Buffers that
/// are unreachable make room for new ones.
#[jvm_test(
    requires = "gc.reclaims & flag.MaxDirectMemorySize",
    assumes = [NoOtherJavaCode],
    guest = "out_of_memory.DirectExhaustion",
    args = ["1048576", "1048575", "1", "1", "drop", "2097152"],
    flags = [LEAN, "-Xmx64m", "-XX:MaxDirectMemorySize=2m", "-XX:-DisableExplicitGC"],
    covers = ["MaxDirectMemorySize", "ByteBuffer.allocateDirect"],
)]
fn direct_memory_throws_and_recovers(jvm: Jvm) -> Outcome {
    let run = jvm.run()?;
    check_eq!(run.facts::<bool>("allocated")?, [true, true, true, false, true]);
    jvm.observe("message", run.fact::<String>("error")?);
    Ok(())
}

/// Parallel throws `OutOfMemoryError` when full collections take more than `GCTimeLimit` percent
/// of the time and free less than `GCHeapFreeLimit` percent, unless that is switched off. With
/// limits of 0 and 100, each full collection does. The manual names no message.
#[jvm_test(
    requires = "gc.parallel",
    assumes = [NoOtherJavaCode],
    guest = "out_of_memory.Thrashing",
    args = ["13", "40"],
    flags = [
        LEAN, "-XX:+UseParallelGC", "-Xms20m", "-Xmx20m", "-Xmn8m", "-XX:GCTimeLimit=0",
        "-XX:GCHeapFreeLimit=100",
    ],
    covers = ["UseGCOverheadLimit", "GCTimeLimit", "GCHeapFreeLimit"],
)]
fn overhead_limit_ends_thrashing(jvm: Jvm) -> Outcome {
    // Only in a debug build is the limit off by default.
    let jvm = jvm.flags(jvm.has("vm.debug").then_some("-XX:+UseGCOverheadLimit"));
    let outcome = |jvm: &Jvm| plain(jvm).run()?.fact::<String>("outcome");
    let unlimited = outcome(&jvm.flags("-XX:-UseGCOverheadLimit"))?;
    check_eq!(unlimited, "finished", "the outcome without the limit");
    let message = outcome(&jvm)?;
    check!(message != "finished", "the limit threw no error");
    jvm.observe("message", message);
    Ok(())
}
