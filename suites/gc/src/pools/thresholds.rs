//! The usage threshold and the collection usage threshold.

use crate::log::{self, Pause};
use crate::workload::{self, row, row_struct, rows};
use jvm_conform_case::prelude::*;

/// One of a pool's two thresholds.
struct Threshold {
    /// The type of its notifications.
    kind: &'static str,
    /// The names of its rules: for the flag, the count and the notifications.
    rules: [&'static str; 3],
}

const USAGE: Threshold = Threshold {
    kind: "java.management.memory.threshold.exceeded",
    rules: ["usage flag", "usage count", "usage notifications"],
};

const COLLECTION: Threshold = Threshold {
    kind: "java.management.memory.collection.threshold.exceeded",
    rules: ["collection flag", "collection count", "collection notifications"],
};

row_struct! {
    struct State {
        pool: String,
        threshold: u64,
        is_exceeded: bool,
        count: u64,
        /// The usage that the threshold is for.
        used: u64,
    }
}

row_struct! {
    struct Notification {
        pool: String,
        count: u64,
        used: u64,
    }
}

/// A threshold's state after a stage: whether it is exceeded, and its count.
type Expected = (bool, u64);

impl Threshold {
    fn state(&self, run: &Run, stage: usize) -> Outcome<State> {
        row(run, &format!("{} state {stage}", self.kind))
    }

    /// The state is as expected, and each rise of the count was notified once.
    fn judge(
        &self,
        findings: &mut Findings,
        run: &Run,
        stage: usize,
        expected: Expected,
    ) -> Outcome {
        let state = self.state(run, stage)?;
        let earlier = if stage == 0 { 0 } else { self.state(run, stage - 1)?.count };
        let notifications: Vec<Notification> = rows(run, &format!("{} {stage}", self.kind))?;
        findings.rule(self.rules[0], || {
            let State { pool, threshold, is_exceeded, used, .. } = &state;
            check!(
                *is_exceeded == expected.0,
                "stage {stage} leaves it {is_exceeded}, with {used} bytes in {pool} and a threshold of {threshold}"
            );
            Ok(())
        });
        findings.rule(self.rules[1], || {
            check_eq!(state.count, expected.1, "the count after stage {stage}");
            Ok(())
        });
        findings.rule(self.rules[2], || {
            let counts: Vec<u64> = notifications.iter().map(|it| it.count).collect();
            let due: Vec<u64> = (earlier + 1..=state.count).collect();
            check_eq!(counts, due, "the list of counts notified in stage {stage}");
            for Notification { pool, used, .. } in notifications {
                check_eq!(pool, state.pool);
                check_within!(used, state.threshold.., "the usage notified in stage {stage}");
            }
            Ok(())
        });
        Ok(())
    }
}

/// The usage threshold is counted and notified once each time the usage rises past it; the
/// collection usage threshold at each collection of the pool that leaves it above. Zero disables both.
#[jvm_test(
    assumes = [NoOtherJavaCode, Undisturbed],
    requires = workload::requirement(gc),
    guest = "pools.Thresholds",
    flags = [workload::flags(gc)],
    on_load = workload::serve_force,
    each(gc = workload::reclaiming()),
    covers = [
        "MemoryPoolMXBean.setUsageThreshold",
        "MemoryPoolMXBean.isUsageThresholdExceeded",
        "MemoryPoolMXBean.getUsageThresholdCount",
        "MemoryPoolMXBean.setCollectionUsageThreshold",
        "MemoryPoolMXBean.isCollectionUsageThresholdExceeded",
        "MemoryPoolMXBean.getCollectionUsageThresholdCount",
        "MemoryNotificationInfo.from",
    ],
)]
fn crossings_are_counted_and_notified(jvm: Jvm, gc: Collector) -> Outcome {
    let stages: [(&str, Expected, Expected); 8] = [
        ("Force Arm", (false, 0), (false, 0)),
        ("Hold Hold Hold Hold Force", (true, 1), (true, 1)),
        ("Force", (true, 1), (true, 2)),
        (if workload::is_concurrent(gc) { "Hold" } else { "Young" }, (true, 1), (true, 2)),
        ("Release Force", (false, 1), (false, 2)),
        // The JVM need not detect the fall before it collects once more.
        ("Force", (false, 1), (false, 2)),
        ("Hold Hold Hold Hold Force", (true, 2), (true, 3)),
        ("Disarm Release Force Hold Hold Hold Hold Force", (false, 2), (false, 3)),
    ];
    // Only `System.gc()` makes Parallel compact away all garbage.
    let collect = if gc == Collector::G1 { "Force" } else { "Full" };
    let steps = stages.map(|(steps, ..)| steps.replace("Force", collect));
    let run = workload::prepare(gc, &jvm).args(steps).run()?;
    let mut findings = Findings::default();
    for (stage, (steps, usage, collection)) in stages.into_iter().enumerate() {
        // ZGC looks at the usage in its last pause, when it may or may not have freed enough.
        if steps == "Release Force" && matches!(gc, Collector::Z | Collector::GenerationalZ) {
            continue;
        }
        USAGE.judge(&mut findings, &run, stage, usage)?;
        COLLECTION.judge(&mut findings, &run, stage, collection)?;
    }
    findings.verdict()
}

/// G1 checks the old generation's collection usage threshold at the pauses that free space there:
/// mixed pauses and from 20 on the remark, but not the cleanup or ordinary young pauses.
#[jvm_test(
    requires = workload::requirement(gc),
    guest = "pools.Thresholds",
    flags = [workload::flags(gc)],
    on_load = workload::serve_force,
    each(gc = [G1]),
    covers = ["MemoryPoolMXBean.getCollectionUsageThresholdCount"],
)]
fn only_pauses_that_free_old_space_count(jvm: Jvm, gc: Collector) -> Outcome {
    let stages =
        ["Force Arm Hold Hold Hold Hold Force", "Fragment Young", "Cycle", "Young", "Young"];
    let run = workload::prepare(gc, &jvm).args(stages).run()?;
    use Pause::*;
    let log = log::own(&run)?;
    let is_as_planned = log.kinds().ends_with(&[Young, Remark, Cleanup, Young, Mixed]);
    log.require(is_as_planned, "a cycle and then a mixed pause")?;
    let rise_in = |stage| -> Outcome<u64> {
        Ok(COLLECTION.state(&run, stage)?.count - COLLECTION.state(&run, stage - 1)?.count)
    };
    jvm.observe("the rise at the young pause that prepares mixed ones", rise_in(3)?);
    let mut findings = Findings::default();
    let remarks = u64::from(jvm.release() >= 20);
    for (rule, stage, rise) in [("young", 1, 0), ("cycle", 2, remarks), ("mixed", 4, 1)] {
        findings.rule(rule, || {
            check_eq!(rise_in(stage)?, rise, "the rise of the count");
            Ok(())
        });
    }
    findings.verdict()
}

row_struct! {
    /// What the calls of `pools.ThresholdCalls` gave for one threshold of one pool.
    struct Calls {
        name: String,
        is_supported: bool,
        has_max: bool,
        /// Separated by spaces.
        results: String,
    }
}

/// Where a pool does not support a threshold, each call throws `UnsupportedOperationException`.
/// Else it starts at zero, keeps what is set, and refuses what is negative or above the maximum.
#[jvm_test(
    guest = "pools.ThresholdCalls",
    flags = ["-Xmx64m", "-Xint"],
    covers = [
        "MemoryPoolMXBean.isUsageThresholdSupported",
        "MemoryPoolMXBean.isCollectionUsageThresholdSupported",
        "MemoryPoolMXBean.getUsageThreshold",
        "MemoryPoolMXBean.getCollectionUsageThreshold",
    ],
)]
fn calls_throw_as_documented(jvm: Jvm) -> Outcome {
    let thresholds: Vec<Calls> = rows(&jvm.run()?, "calls")?;
    for Calls { name, is_supported, has_max, results } in &thresholds {
        let expected = if *is_supported {
            let above_max = if *has_max { "IllegalArgumentException" } else { "set" };
            format!("0 0 false IllegalArgumentException set {above_max} set 4096 set 0")
        } else {
            ["UnsupportedOperationException"; 10].join(" ")
        };
        check_eq!(results, &expected, "the calls on {name}");
    }
    check!(!thresholds.is_empty(), "the JVM has no pools");
    Ok(())
}
