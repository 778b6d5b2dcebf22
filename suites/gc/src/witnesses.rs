//! For one workload, each witness of collections tells the story that the GC log tells. A failure
//! names each witness and each rule that is broken, so that no defect hides another.

mod census;
mod collector_beans;
mod flight_recorder;
pub mod jvmti;
mod notifications;

use crate::log::{Cycle, Entry, Log, Pause};
use crate::workload::{self, check_size, row_struct};
use jvm_conform_case::prelude::*;

/// A pause of this kind, or a concurrent cycle.
type Collection = Entry<Option<Pause>>;

fn pauses(log: &Log, is_wanted: impl Fn(Pause) -> bool) -> Vec<Collection> {
    let wanted = log.pauses.iter().filter(|pause| is_wanted(pause.kind));
    wanted.map(|pause| as_collection(pause, Some(pause.kind))).collect()
}

fn cycles(log: &Log, kind: Cycle) -> Vec<Collection> {
    let wanted = log.cycles.iter().filter(|cycle| cycle.kind == kind);
    wanted.map(|cycle| as_collection(cycle, None)).collect()
}

fn as_collection<Kind>(entry: &Entry<Kind>, kind: Option<Pause>) -> Collection {
    let Entry { id, title, cause, sizes, milliseconds, .. } = entry;
    Entry {
        kind,
        id: *id,
        title: title.clone(),
        cause: cause.clone(),
        sizes: *sizes,
        milliseconds: *milliseconds,
    }
}

/// The logged collections that the collector bean of this name stands for.
fn counted_by(bean: &str, log: &Log) -> Outcome<Vec<Collection>> {
    Ok(match bean {
        "Copy" | "PS Scavenge" | "G1 Young Generation" | "scavenge" | "partial gc" => {
            pauses(log, |kind| matches!(kind, Pause::Young | Pause::Mixed))
        }
        "MarkSweepCompact" | "PS MarkSweep" | "G1 Old Generation" | "Epsilon Heap" => {
            pauses(log, |kind| kind == Pause::Full)
        }
        "global" | "global garbage collect" | "Epsilon" => {
            [pauses(log, |kind| kind == Pause::Full), cycles(log, Cycle::Major)].concat()
        }
        "G1 Concurrent GC" => pauses(log, |kind| matches!(kind, Pause::Remark | Pause::Cleanup)),
        "Shenandoah Pauses" | "ZGC Pauses" | "ZGC Major Pauses" | "ZGC Minor Pauses" => {
            let mut all = pauses(log, |_| true);
            all.retain(|pause| pause.title.starts_with("y: ") == bean.contains("Minor"));
            all
        }
        "Shenandoah Cycles" | "ZGC" | "ZGC Cycles" | "ZGC Major Cycles" => {
            cycles(log, Cycle::Major)
        }
        "ZGC Minor Cycles" => cycles(log, Cycle::Minor),
        _ => return Err(Failure::harness(format!("the suite does not know the bean {bean:?}"))),
    })
}

/// The collections that every release has a bean for: all but the pauses within a cycle.
fn whole_collections(log: &Log) -> Vec<Collection> {
    let stopped = pauses(log, |kind| matches!(kind, Pause::Young | Pause::Mixed | Pause::Full));
    [stopped, cycles(log, Cycle::Major)].concat()
}

row_struct! {
    /// The heap as a whole.
    struct Heap {
        used: u64,
        committed: u64,
    }
}

row_struct! {
    struct GcInfo {
        id: u64,
        start: u64,
        end: u64,
        duration: u64,
        before: Heap,
        after: Heap,
    }
}

impl GcInfo {
    /// Holds it against the `ordinal`th collection of its bean.
    fn judge(&self, findings: &mut Findings, gc: Collector, ordinal: usize, logged: &Collection) {
        let title = &logged.title;
        findings.rule("ids", || {
            check_eq!(self.id, ordinal as u64, "the id of {title}");
            Ok(())
        });
        findings.rule("times", || {
            check_eq!(
                self.start + self.duration,
                self.end,
                "the start plus the duration of {title}"
            );
            Ok(())
        });
        judge_sizes(findings, gc, logged, &self.before, &self.after);
    }
}

fn judge_sizes(
    findings: &mut Findings,
    gc: Collector,
    logged: &Collection,
    before: &Heap,
    after: &Heap,
) {
    let (Some(sizes), title) = (logged.sizes, &logged.title) else { return };
    findings.rule("usage before", || {
        let subject = format!("the usage before {title}");
        // Shenandoah's cleanup comes late in its cycle, and from 27 on finds empty regions uncounted.
        if title.starts_with("Concurrent cleanup") {
            let least = sizes.before.bytes.saturating_sub(workload::slack(gc));
            check_within!(before.used, least..=before.committed, "{subject}");
            return Ok(());
        }
        check_size(before.used, sizes.before, workload::slack(gc), &subject)
    });
    // No thread owns a region once a pause has evacuated eden.
    let is_exact = matches!(logged.kind, Some(Pause::Young | Pause::Mixed | Pause::Full));
    let slack = if is_exact { 0 } else { workload::slack(gc) };
    findings.rule("usage after", || {
        check_size(after.used, sizes.after, slack, &format!("the usage after {title}"))
    });
    // Serial may resize the heap once it counts the collection as over.
    if let Some(committed) = sizes.committed
        && (gc != Collector::Serial || after.committed != before.committed)
    {
        let subject = format!("the committed size after {title}");
        findings.rule("committed", || check_size(after.committed, committed, 0, &subject));
    }
}

/// Milliseconds by a witness and by the log, for the same collections.
#[derive(Default)]
struct Durations(Vec<(f64, f64)>);

impl Durations {
    fn add(&mut self, witnessed: f64, logged: &Collection) {
        self.0.extend(logged.milliseconds.map(|logged| (witnessed, logged)));
    }

    /// A thread may be descheduled between two clocks, so one of the three longest has to agree.
    fn agree(mut self) -> Outcome {
        self.0.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(longest) = self.0.get(..3) else { return Ok(()) };
        let agrees = |(witnessed, logged): &(f64, f64)| {
            (logged / 2.0 - 1.0..logged * 2.0 + 2.0).contains(witnessed)
        };
        check!(longest.iter().any(agrees), "the milliseconds, and the log's, are {longest:?}");
        Ok(())
    }
}
