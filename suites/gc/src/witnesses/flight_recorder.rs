//! JFR's events of collections.

use super::{Collection, Durations, Heap, cycles, judge_sizes, pauses, whole_collections};
use crate::log::{self, Cycle, Log, Pause};
use crate::provoke;
use crate::workload::{self, REQUESTS, row_struct, rows};
use jvm_conform_case::prelude::*;

row_struct! {
    /// A `jdk.GarbageCollection`, with times in nanoseconds.
    struct Recorded {
        id: u64,
        name: String,
        cause: String,
        duration: u64,
        sum_of_pauses: u64,
        longest_pause: u64,
    }
}

impl Recorded {
    /// The rest of each row under this key that has the collection's id.
    fn events<T: workload::FromFields>(&self, run: &Run, key: &str) -> Outcome<Vec<T>> {
        let all = rows::<(u64, T)>(run, key)?.into_iter();
        Ok(all.filter(|(id, _)| *id == self.id).map(|(_, event)| event).collect())
    }

    /// Checks that its pauses add up, and counts them.
    fn count_pauses(&self, findings: &mut Findings, run: &Run) -> Outcome<usize> {
        let pauses: Vec<u64> = self.events(run, "jdk.GCPhasePause")?;
        let is_close = |a: u64, b: u64| a.abs_diff(b) < 1000;
        let (sum, longest) = (pauses.iter().sum(), pauses.iter().copied().max().unwrap_or(0));
        let names_a_pause = pauses.iter().any(|pause| is_close(self.longest_pause, *pause));
        findings.rule("longest pauses", || {
            check!(
                !names_a_pause || is_close(self.longest_pause, longest),
                "of the pauses {pauses:?}, the one of {} ns is called the longest",
                self.longest_pause
            );
            Ok(())
        });
        findings.rule("sums of pauses", || {
            let adds_up = is_close(self.sum_of_pauses, sum)
                && (names_a_pause || is_close(self.longest_pause, longest))
                && self.sum_of_pauses < self.duration + 1000;
            let Self { id, duration, sum_of_pauses, longest_pause, .. } = self;
            check!(
                adds_up,
                "collection {id} of {duration} ns has the pauses {pauses:?}, but gives their sum as {sum_of_pauses} and the longest as {longest_pause}"
            );
            Ok(())
        });
        Ok(pauses.len())
    }

    fn check_kind(&self, run: &Run, gc: Collector, logged: &Collection) -> Outcome {
        let (Some(kind), title) = (logged.kind, &logged.title) else { return Ok(()) };
        let generation = if kind == Pause::Full { "Old" } else { "Young" };
        let expected = [format!("jdk.{generation}GarbageCollection")];
        check_eq!(self.events::<String>(run, "generation")?, expected, "the event of {title}");
        if gc == Collector::G1 && kind != Pause::Full {
            // Names for the other young pauses vary between releases.
            let types: Vec<String> = self.events(run, "jdk.G1GarbageCollection")?;
            let is_one_of = |names: &[&str]| types.iter().any(|it| names.contains(&it.as_str()));
            let starts_cycle = title.contains("initial-mark") || title.contains("Concurrent Start");
            let agrees = types.len() == 1
                && is_one_of(&["Mixed"]) == (kind == Pause::Mixed)
                && is_one_of(&["Initial Mark", "Concurrent Start"]) == starts_cycle;
            check!(agrees, "{title} has the types {types:?}");
        }
        Ok(())
    }

    fn judge_summaries(
        &self,
        findings: &mut Findings,
        run: &Run,
        gc: Collector,
        logged: &Collection,
    ) -> Outcome {
        let summaries: Vec<(String, Heap)> = self.events(run, "jdk.GCHeapSummary")?;
        let at = |moment| summaries.iter().find(|(when, _)| when == moment).map(|(_, heap)| heap);
        let (Some(before), Some(after), 2) = (at("Before GC"), at("After GC"), summaries.len())
        else {
            let moments: Vec<_> = summaries.iter().map(|(when, _)| when).collect();
            fail!("{} has the heap summaries {moments:?}", logged.title);
        };
        judge_sizes(findings, gc, logged, before, after);
        Ok(())
    }
}

fn judge_marking(findings: &mut Findings, run: &Run, recorded: &[Recorded], log: &Log) -> Outcome {
    let counts = recorded.iter().map(|cycle| cycle.count_pauses(findings, run));
    let counts = counts.collect::<Outcome<Vec<_>>>()?;
    findings.rule("marking cycles", || {
        let remark_and_cleanup = vec![2; cycles(log, Cycle::Marking).len()];
        check_eq!(counts, remark_and_cleanup, "the number of pauses in each marking cycle");
        Ok(())
    });
    Ok(())
}

/// JFR records each collection in the log, with its cause, its generation, its pauses, the heap's
/// sizes around it and about its duration.
#[jvm_test(
    requires = ["module.jdk.jfr | tool.jfr", "flag.StartFlightRecording", workload::requirement(gc)],
    guest = "witnesses.FlightRecording",
    flags = [workload::flags(gc)],
    on_load = workload::serve_force,
    each(gc = workload::reclaiming()),
)]
fn events_follow_the_log(jvm: Jvm, gc: Collector) -> Outcome {
    // Starting JFR is enough work for a quick compiler to pay off.
    let (run, _) = workload::watch(gc, &provoke::lightly_compiling(&jvm))?;
    let log = log::own(&run)?;
    let mut recorded: Vec<Recorded> = rows(&run, "jdk.GarbageCollection")?;
    recorded.sort_by_key(|collection| collection.id);
    let (marking, mut recorded): (Vec<_>, Vec<_>) =
        recorded.into_iter().partition(|collection| collection.name == "G1Old");
    let mut logged = whole_collections(&log);
    // A cycle that nobody asked for may lie partly outside the recording.
    logged.retain(|it| it.kind.is_some() || REQUESTS.iter().any(|cause| it.has_cause(cause)));
    let is_own = |id| logged.iter().any(|collection| collection.id == id);
    // Starting and stopping JFR causes collections too. JDK 8 has no ids, but its last are ours.
    if jvm.release() == 8 {
        recorded.drain(..recorded.len().saturating_sub(logged.len()));
    } else {
        recorded.retain(|collection| is_own(u32::try_from(collection.id).ok()));
    }
    check_eq!(recorded.len(), logged.len(), "the number of collections in JFR");

    let (mut findings, mut durations) = (Findings::default(), Durations::default());
    let mut pause_count = 0;
    for (collection, logged) in recorded.iter().zip(&logged) {
        findings.rule("causes", || {
            check_eq!(
                collection.cause,
                logged.cause.as_deref().unwrap_or_default(),
                "the cause of {}",
                logged.title
            );
            Ok(())
        });
        findings.rule("kinds", || collection.check_kind(&run, gc, logged));
        let summaries = collection.judge_summaries(&mut findings, &run, gc, logged);
        findings.rule("heap summaries", || summaries);
        pause_count += collection.count_pauses(&mut findings, &run)?;
        durations.add(collection.duration as f64 / 1e6, logged);
    }
    findings.rule("pauses", || {
        let phases = pauses(&log, |kind| kind == Pause::Phase);
        let phases = phases.iter().filter(|pause| is_own(pause.id)).count();
        check_eq!(
            pause_count,
            if workload::is_concurrent(gc) { phases } else { logged.len() },
            "the number of pauses"
        );
        Ok(())
    });
    findings.rule("durations", || durations.agree());
    judge_marking(&mut findings, &run, &marking, &log)?;
    findings.verdict()
}
