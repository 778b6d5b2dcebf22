//! The kinds of the records, against the GC log.

use super::{FLAGS, kinds_of};
use crate::log::{self, Pause};
use crate::provoke::G1_MIXED;
use jvm_conform_case::prelude::*;
use jvm_conform_case::{AllocationContextStats, PauseKind};

fn report_kinds(vm: &Vm) -> Outcome {
    let stats = AllocationContextStats::start()?;
    vm.at_checkpoints(|vm| {
        vm.report("kinds", format_args!("{:?}", kinds_of(&stats.take_records()?)));
        Ok(())
    });
    Ok(())
}

/// Checks the records against the log, which must have each of the `wanted` pauses.
fn check_against_log(jvm: &Jvm, wanted: &[Pause]) -> Outcome {
    let run = log::logging(jvm).run()?;
    let logged = log::pauses(&run)?;
    check!(wanted.iter().all(|pause| logged.contains(pause)), "the log has only {logged:?}");
    let mut expected = Vec::new();
    for pause in logged {
        match pause {
            Pause::Young | Pause::Mixed => expected.push(PauseKind::Young),
            Pause::Remark => expected.push(PauseKind::Remark),
            Pause::Cleanup if jvm.release() == 8 => {}
            Pause::Cleanup => expected.push(PauseKind::Cleanup),
            Pause::Full => expected.push(PauseKind::Full),
            other => fail!("the log has a pause of the kind {other:?}"),
        }
    }
    check_eq!(run.fact::<String>("kinds")?, format!("{expected:?}"), "the list of records");
    Ok(())
}

/// Each young and each full pause in the log leaves one record, which says whether it was full.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "contexts.Storm",
    args = ["Young", "Full", "Full", "Young", "Young", "Full"],
    flags = [FLAGS],
    on_load = report_kinds,
    each(gc = [Serial, G1]),
    covers = ["GarbageCollectionStart", "GarbageCollectionFinish"],
)]
fn young_and_full_records_match_the_log(jvm: Jvm, gc: Collector) -> Outcome {
    check_against_log(&jvm, &[Pause::Young, Pause::Full])
}

/// So does each pause of G1's cycles, also of those that G1 starts by itself while the guest goes
/// on allocating. A mixed pause is not full. JDK 8 does not announce cleanup.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Storm",
    args = ["Mixed", "Cycle", "Storm", "Cycle"],
    flags = [
        "-XX:+UseG1GC",
        FLAGS,
        G1_MIXED,
        "-XX:InitiatingHeapOccupancyPercent=5",
    ],
    on_load = report_kinds,
    covers = ["GarbageCollectionStart", "GarbageCollectionFinish"],
)]
fn records_of_cycles_match_the_log(jvm: Jvm) -> Outcome {
    check_against_log(&jvm, &[Pause::Young, Pause::Mixed, Pause::Remark, Pause::Cleanup])
}

/// The accounts refuse a collector that frees objects outside its pauses, or none.
#[jvm_test(requires = "vm.hotspot", flags = ["-Xmx64m"], each(gc = [Z, Epsilon]))]
fn other_collectors_are_refused(_vm: &Vm, gc: Collector) -> Outcome {
    let refusal = AllocationContextStats::start().err().map(|error| error.to_string());
    check_contains!(refusal.unwrap_or_default(), "needs G1, Serial or Parallel");
    Ok(())
}
