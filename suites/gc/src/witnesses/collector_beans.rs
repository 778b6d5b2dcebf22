//! The counts, the times and the last `GcInfo` of `GarbageCollectorMXBean`.

use super::{Durations, GcInfo, counted_by, cycles, notifications, whole_collections};
use crate::log::{Cycle, Log};
use crate::workload::{self, row, row_struct, rows};
use jvm_conform_case::prelude::*;

row_struct! {
    struct Bean {
        name: String,
        count: u64,
        time: u64,
        last: Option<GcInfo>,
    }
}

/// Each of the two readings of a difference is rounded down to milliseconds.
const ROUNDING: u64 = 2;

/// A bean's times advance only with its count, and by no more than the step took.
fn check_times(earlier: &Bean, bean: &Bean, step_took: u64, uptime: u64) -> Outcome {
    let name = &bean.name;
    if bean.count == earlier.count {
        check_eq!(bean.time, earlier.time, "without a collection, the time of {name}");
        check!(bean.last == earlier.last, "without a collection, {name} changed its last GcInfo");
        return Ok(());
    }
    let possible = earlier.time..=earlier.time + step_took + ROUNDING;
    check_within!(bean.time, possible, "the collection time of {name}");
    if let Some(last) = &bean.last {
        let earliest = earlier.last.as_ref().map_or(0, |earlier| earlier.end);
        check_within!(last.start, earliest..=last.end, "the last start of {name}");
        check_within!(last.end, ..=uptime + ROUNDING, "the last end of {name}");
    }
    Ok(())
}

fn judge(run: &Run, whole_log: &Log, gc: Collector) -> Outcome {
    let mut findings = Findings::default();
    let (mut durations, mut times) = (Durations::default(), Durations::default());
    let mut earlier: Vec<Bean> = rows(run, "bean 0")?;
    for (index, step) in workload::steps(gc).into_iter().enumerate().skip(1) {
        let log = workload::log_after_step(run, index)?;
        let began: u64 = row(run, &format!("uptime {}", index - 1))?;
        let uptime: u64 = row(run, &format!("uptime {index}"))?;
        let beans: Vec<Bean> = rows(run, &format!("bean {index}"))?;
        for (earlier, bean) in earlier.iter().zip(&beans) {
            let (name, logged) = (&bean.name, counted_by(&bean.name, &log)?);
            findings.rule("counts", || {
                check_eq!(bean.count, logged.len() as u64, "after {step}, the count of {name}");
                check_eq!(bean.last.is_some(), bean.count > 0, "whether {name} has a GcInfo");
                Ok(())
            });
            findings.rule("times", || check_times(earlier, bean, uptime - began, uptime));
            let (Some(last), Some(latest)) = (&bean.last, logged.last()) else { continue };
            last.judge(&mut findings, gc, logged.len(), latest);
            if bean.count == earlier.count + 1 {
                durations.add(last.duration as f64, latest);
                times.add(bean.time as f64 - earlier.time as f64, latest);
            }
        }
        earlier = beans;
    }
    findings.rule("durations", || durations.agree());
    findings.rule("collection times", || times.agree());
    findings.rule("completeness", || {
        let counted = earlier.iter().map(|bean| counted_by(&bean.name, whole_log));
        let counted = counted.collect::<Outcome<Vec<_>>>()?.concat();
        let uncounted = whole_collections(whole_log).into_iter().find(|it| !counted.contains(it));
        uncounted.map_or(Ok(()), |collection| fail!("no bean counts {}", collection.title))
    });
    findings.verdict()
}

/// After each step, each bean has counted the collections of its kind that the log has so far, in
/// about the logged time. It has notified each, in order, with its number, cause and sizes, and
/// keeps the latest as its last `GcInfo`.
#[jvm_test(
    requires = workload::requirement(gc),
    guest = "witnesses.CollectorBeans",
    flags = [workload::flags(gc)],
    on_load = workload::serve_force,
    each(gc = workload::of_any_jvm()),
    covers = [
        "GarbageCollectorMXBean.getCollectionCount",
        "GarbageCollectorMXBean.getCollectionTime",
        "GarbageCollectorMXBean.getLastGcInfo",
        "GarbageCollectionNotificationInfo.from",
    ],
)]
fn beans_and_notifications_follow_the_log(jvm: Jvm, gc: Collector) -> Outcome {
    let (run, log) = workload::watch(gc, &jvm)?;
    jvm.observe("beans", rows::<String>(&run, "bean 0")?.join(", "));
    if matches!(gc, Collector::G1 | Collector::Gencon) {
        jvm.observe("actions and causes", format!("{:?}", notifications::vocabulary(&run)?));
    }
    let at_last = workload::log_after_step(&run, workload::steps(gc).len() - 1)?;
    let verdicts = [
        ("beans", judge(&run, &log, gc)),
        ("notifications", notifications::judge(&run, &at_last, gc)),
    ];
    Findings::of(verdicts, |(witness, verdict)| verdict.map_err(|failure| failure.within(witness)))
}

/// Generational ZGC notifies a minor cycle and its pauses from other beans than a major one.
#[jvm_test(
    requires = workload::requirement(gc),
    guest = "witnesses.CollectorBeans",
    args = ["Start", "Young", "Full"],
    flags = [workload::flags(gc)],
    each(gc = [GenerationalZ]),
    covers = ["GarbageCollectionNotificationInfo.from"],
)]
fn minor_cycles_have_their_own_beans(jvm: Jvm, gc: Collector) -> Outcome {
    // With no interval set, only a full heap starts a cycle.
    let run =
        workload::prepare(gc, &jvm).flags(["-Xmx48m", "-XX:+ZCollectionIntervalOnly"]).run()?;
    let log = workload::log_after_step(&run, 2)?;
    log.require(!cycles(&log, Cycle::Minor).is_empty(), "a minor cycle")?;
    notifications::judge(&run, &log, gc)
}
