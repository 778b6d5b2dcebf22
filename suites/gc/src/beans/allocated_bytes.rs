//! The bytes that `com.sun.management.ThreadMXBean` charges to threads.

use crate::compiled;
use crate::workload::MIB;
use jvm_conform_case::prelude::*;
use std::ops::Range;

/// The counters approximate, arrays' headers vary, and asking allocates.
const EIGHT_MIB: Range<i64> = (8 * MIB * 98 / 100) as i64..(8 * MIB * 103 / 100) as i64;

fn check_counters(jvm: &Jvm, tier: Tier) -> Outcome {
    let jvm = jvm.flags(["-Xms128m", "-Xmx128m", "-XX:-DisableExplicitGC"]);
    let run = compiled::run(&jvm, tier, "beans.AllocatedBytes::allocateOne")?;
    let mut findings = Findings::default();
    // HotSpot counts what is used of a buffer, so a little shows at once. Others may count it whole.
    let buffers = if jvm.has("vm.hotspot") { 0 } else { MIB as i64 / 2 };
    let widened = |exact: Range<i64>| exact.start - buffers..exact.end + buffers;
    let expectations = [
        ("own", widened(EIGHT_MIB)),
        ("little", widened(4000..8000)),
        ("other", widened(EIGHT_MIB)),
        ("bystander", 0..MIB as i64 / 8),
        ("total", widened(EIGHT_MIB.start..EIGHT_MIB.end + MIB as i64)),
    ];
    for (counter, expected) in expectations {
        findings.rule(counter, || {
            let rises: Vec<i64> = run.facts(counter)?;
            check!(!rises.is_empty() || counter == "total", "the guest left out `{counter}`");
            for rise in rises {
                check_within!(rise, expected, "the rise of `{counter}`");
            }
            Ok(())
        });
    }
    findings.verdict()
}

/// A thread's counter rises by what that thread allocates, in small, medium or huge arrays and
/// across collections, whoever asks. The total keeps the share of a thread that has ended.
#[jvm_test(
    assumes = [PlatformCaller, QuietHeap],
    guest = "beans.AllocatedBytes",
    flags = ["-Xint"],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = [
        "ThreadMXBean.getThreadAllocatedBytes",
        "ThreadMXBean.getCurrentThreadAllocatedBytes",
        "ThreadMXBean.getTotalThreadAllocatedBytes",
    ],
)]
fn follow_allocation(jvm: Jvm, gc: Collector) -> Outcome {
    check_counters(&jvm, Tier::Interpreted)
}

/// The counters are also right where compiled code allocates without thread-local buffers.
#[jvm_test(
    requires = "vm.hotspot & gc.serial & compiler.c2",
    assumes = [PlatformCaller, QuietHeap],
    guest = "beans.AllocatedBytes",
    flags = ["-XX:+UseSerialGC", "-XX:-UseTLAB"],
    each(tier = [C2]),
    covers = ["ThreadMXBean.getThreadAllocatedBytes", "UseTLAB"],
)]
fn follow_allocation_without_buffers(jvm: Jvm, tier: Tier) -> Outcome {
    check_counters(&jvm, tier)
}

/// The answer is -1 for a thread that is not alive and while measurement is disabled. An id below
/// 1 is an illegal argument.
#[jvm_test(
    assumes = [PlatformCaller],
    guest = "beans.AllocatedBytesCalls",
    flags = ["-Xint"],
    covers = [
        "ThreadMXBean.getThreadAllocatedBytes",
        "ThreadMXBean.setThreadAllocatedMemoryEnabled",
        "ThreadMXBean.isThreadAllocatedMemoryEnabled",
    ],
)]
fn calls_answer_as_documented(jvm: Jvm) -> Outcome {
    jvm.snapshot(jvm.run()?.fact_table([
        "not started",
        "ended",
        "unknown",
        "zero",
        "negative",
        "is enabled",
        "disabled",
        "enabled",
        "no ids",
        "null",
    ]))
}
