//! JVMTI's `GarbageCollectionStart` and `GarbageCollectionFinish`.

use crate::log::{self, Log, Pause};
use crate::workload;
use jvm_conform_case::prelude::*;

/// Reports each event, and with each start the length of the log.
pub fn report_events(vm: &Vm) -> Outcome {
    let vm = *vm;
    vm.on(move |_, _: GarbageCollectionStart| {
        vm.report("event", "start");
        vm.report("log", std::fs::metadata(log::FILE).map_or(0, |log| log.len()));
        Ok(())
    })?;
    vm.enable::<GarbageCollectionStart>(None)?;
    vm.on(move |_, _: GarbageCollectionFinish| {
        vm.report("event", "finish");
        Ok(())
    })?;
    vm.enable::<GarbageCollectionFinish>(None)?;
    workload::serve_force(&vm)
}

/// The length of the log at each start event between the guest's marks.
pub fn own_starts(run: &Run) -> Outcome<Vec<u64>> {
    let own = log::own_bytes(run)?;
    Ok(run.facts("log")?.into_iter().filter(|length| own.contains(length)).collect())
}

pub fn check_alternation(run: &Run) -> Outcome {
    let events: Vec<String> = run.facts("event")?;
    check_eq!(events, ["start", "finish"].repeat(events.len().div_ceil(2)), "the list of events");
    Ok(())
}

/// Whether the logged pause needs a start event of its own. G1's cleanup has one from 11 on.
fn stops_the_world_anew(log: &Log, index: usize, gc: Collector, release: u32) -> bool {
    let pause = &log.pauses[index];
    if matches!(gc, Collector::Serial | Collector::Parallel) {
        // They may collect several times in one stop. Steps that follow each other differ in cause.
        return index == 0 || log.pauses[index - 1].cause != pause.cause;
    }
    pause.kind != Pause::Cleanup || release >= 11
}

/// Start and finish events alternate. Each start comes just before a pause in the log, and each
/// time that the log shows the world being stopped, a start came.
#[jvm_test(
    requires = workload::requirement(gc),
    guest = "witnesses.Workload",
    flags = [workload::flags(gc)],
    capabilities = [can_generate_garbage_collection_events],
    on_load = report_events,
    each(gc = workload::of_any_jvm()),
    covers = ["GarbageCollectionStart", "GarbageCollectionFinish", "ForceGarbageCollection"],
)]
fn events_bracket_each_pause(jvm: Jvm, gc: Collector) -> Outcome {
    let (run, _) = workload::watch(gc, &jvm)?;
    let log = log::own(&run)?;
    let earlier = log::up_to(&run, log::own_bytes(&run)?.start)?.pauses.len();
    let mut started = Vec::new();
    for length in own_starts(&run)? {
        started.push(log::up_to(&run, length)?.pauses.len() - earlier);
    }
    let mut findings = Findings::default();
    findings.rule("pairs", || check_alternation(&run));
    if gc == Collector::Metronome {
        // Its log has the cycles, but not their many short pauses.
        findings.rule("missing events", || {
            check_within!(started.len(), log.cycles.len().., "the number of starts");
            Ok(())
        });
        return findings.verdict();
    }
    findings.rule("surplus events", || {
        let bounded = started.iter().copied().chain([log.pauses.len()]);
        check!(bounded.is_sorted_by(|a, b| a < b), "starts came before the pauses {started:?}");
        Ok(())
    });
    findings.rule("missing events", || {
        for (index, pause) in log.pauses.iter().enumerate() {
            let is_due = stops_the_world_anew(&log, index, gc, jvm.release());
            check!(!is_due || started.contains(&index), "no start came before {}", pause.title);
        }
        Ok(())
    });
    findings.verdict()
}
