//! JFR's events of collections.

use super::{Collection, Durations, Heap, cycles, judge_sizes, pauses, whole_collections};
use crate::log::{Cycle, Log, Pause};
use crate::workload::{self, Gc, Rules, row_struct, rows};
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
    fn count_pauses(&self, rules: &mut Rules, run: &Run) -> Outcome<usize> {
        let pauses: Vec<u64> = self.events(run, "jdk.GCPhasePause")?;
        let is_close = |a: u64, b: u64| a.abs_diff(b) < 1000;
        rules.check("sums of pauses", || {
            let (sum, longest) = (pauses.iter().sum(), pauses.iter().copied().max().unwrap_or(0));
            let adds_up = is_close(self.sum_of_pauses, sum)
                && is_close(self.longest_pause, longest)
                && self.sum_of_pauses < self.duration + 1000;
            check!(adds_up, "{self:?} has the pauses {pauses:?}");
            Ok(())
        });
        Ok(pauses.len())
    }

    fn check_kind(&self, run: &Run, gc: Gc, logged: &Collection) -> Outcome {
        let (Some(kind), title) = (logged.kind, &logged.title) else { return Ok(()) };
        let generation = if kind == Pause::Full { "Old" } else { "Young" };
        let expected = [format!("jdk.{generation}GarbageCollection")];
        check_eq!(self.events::<String>(run, "generation")?, expected, "the event of {title}");
        if gc == Gc::G1 && kind != Pause::Full {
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
        rules: &mut Rules,
        run: &Run,
        gc: Gc,
        logged: &Collection,
    ) -> Outcome {
        let summaries: Vec<(String, Heap)> = self.events(run, "jdk.GCHeapSummary")?;
        let at = |moment| summaries.iter().find(|(when, _)| when == moment).map(|(_, heap)| heap);
        let (Some(before), Some(after), 2) = (at("Before GC"), at("After GC"), summaries.len())
        else {
            fail!("{} has the heap summaries {summaries:?}", logged.title);
        };
        judge_sizes(rules, gc, logged, before, after);
        Ok(())
    }
}

fn judge_marking(rules: &mut Rules, run: &Run, recorded: &[Recorded], log: &Log) -> Outcome {
    let counts = recorded.iter().map(|cycle| cycle.count_pauses(rules, run));
    let counts = counts.collect::<Outcome<Vec<_>>>()?;
    rules.check("marking cycles", || {
        let remark_and_cleanup = vec![2; cycles(log, Cycle::Marking).len()];
        check_eq!(counts, remark_and_cleanup, "the number of pauses in each marking cycle");
        Ok(())
    });
    Ok(())
}

/// JFR records each collection in the log, with its cause, its generation, its pauses, the heap's
/// sizes around it and about its duration.
#[jvm_test(
    requires = "module.jdk.jfr | tool.jfr",
    guest = "witnesses.FlightRecording",
    on_load = workload::serve_force,
    each(gc = Gc::reclaiming()),
)]
fn events_follow_the_log(jvm: Jvm, gc: Gc) -> Outcome {
    // Starting JFR is enough work for a quick compiler to pay off.
    let (run, _) = gc.watch(&jvm.flags(["-Xmixed", "-XX:TieredStopAtLevel=1"]))?;
    let (at_start, log) = (workload::log_after_step(&run, 0)?, workload::log_after_step(&run, 1)?);
    let mut recorded: Vec<Recorded> = rows(&run, "jdk.GarbageCollection")?;
    recorded.sort_by_key(|collection| collection.id);
    let (marking, recorded): (Vec<_>, Vec<_>) =
        recorded.into_iter().partition(|collection| collection.name == "G1Old");
    // Starting JFR causes young pauses, of which it may or may not see the last.
    let logged = whole_collections(&log);
    let due = logged.len() - whole_collections(&at_start).len();
    check_within!(recorded.len(), due..=logged.len(), "the number of collections in JFR");

    let (mut rules, mut durations) = (Rules::default(), Durations::default());
    let mut pause_count = 0;
    for (collection, logged) in recorded.iter().rev().zip(logged.iter().rev()).take(due) {
        rules.check("causes", || {
            check_eq!(
                Some(&collection.cause),
                logged.cause.as_ref(),
                "the cause of {}",
                logged.title
            );
            Ok(())
        });
        rules.check("kinds", || collection.check_kind(&run, gc, logged));
        let summaries = collection.judge_summaries(&mut rules, &run, gc, logged);
        rules.check("heap summaries", || summaries);
        pause_count += collection.count_pauses(&mut rules, &run)?;
        durations.add(collection.duration as f64 / 1e6, logged);
    }
    rules.check("pauses", || {
        let phases = pauses(&log, |kind| kind == Pause::Phase).len();
        check_eq!(
            pause_count,
            if gc.is_concurrent() { phases } else { due },
            "the number of pauses"
        );
        Ok(())
    });
    rules.check("durations", || durations.agree());
    judge_marking(&mut rules, &run, &marking, &log)?;
    rules.verdict("JFR")
}
