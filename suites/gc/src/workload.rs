//! One workload per collector, which the guest `witnesses.Workload` runs for any witness.
//!
//! Besides those of `support.Provoke`, its steps are `Start` (nothing), `Hold` (4 MiB in small
//! arrays), `HoldLarge` (one array of at least that), `Release` (all that is held), `Fragment`,
//! `Force` (JVMTI's collection) and `Overreach` (an allocation that must fail).

mod rows;

pub(crate) use rows::row_struct;
pub use rows::{Fields, FromFields, row, rows};

use crate::log::{self, Log, Pause, Size};
use crate::{assume, provoke};
use jvm_conform_case::prelude::*;

pub const MIB: u64 = 1 << 20;
const FORCED: &str = "JvmtiEnv ForceGarbageCollection";
/// The causes of the collections that the steps ask for.
pub const REQUESTS: [&str; 2] = ["System.gc()", FORCED];

/// From 28 on, Shenandoah starts a cycle when allocation speeds up, however empty the heap is. With
/// equal windows it sees no change.
const SHENANDOAH_WINDOWS: [&str; 3] = [
    "ShenandoahAllocRateSampleWindow",
    "ShenandoahRecentAllocRateSampleWindow",
    "ShenandoahMomentaryAllocRateSampleWindow",
];

/// A collector in one of its modes, set up so that only the workload's steps cause collections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gc {
    Serial,
    Parallel,
    G1,
    Shenandoah,
    GenerationalShenandoah,
    Z,
    GenerationalZ,
    Epsilon,
}

impl Gc {
    pub const ALL: [Self; 8] = [
        Self::Serial,
        Self::Parallel,
        Self::G1,
        Self::Shenandoah,
        Self::GenerationalShenandoah,
        Self::Z,
        Self::GenerationalZ,
        Self::Epsilon,
    ];

    pub fn reclaiming() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|gc| *gc != Self::Epsilon)
    }

    fn collector(self) -> Collector {
        match self {
            Self::Serial => Collector::Serial,
            Self::Parallel => Collector::Parallel,
            Self::G1 => Collector::G1,
            Self::Shenandoah | Self::GenerationalShenandoah => Collector::Shenandoah,
            Self::Z | Self::GenerationalZ => Collector::Z,
            Self::Epsilon => Collector::Epsilon,
        }
    }

    pub fn is_concurrent(self) -> bool {
        matches!(self.collector(), Collector::Shenandoah | Collector::Z)
    }

    pub fn steps(self) -> Vec<&'static str> {
        let steps = match self {
            Self::Serial | Self::Parallel => {
                "Settle Hold Young HoldLarge Full Hold Young Release Force Hold Overreach"
            }
            Self::G1 => {
                "Settle Hold Young Young Fragment HoldLarge Release Cycle Young Young Hold Force Young"
            }
            _ => "Start Hold HoldLarge Full Hold Force Release Full",
        };
        steps.split(' ').collect()
    }

    /// How far two readings of the heap's usage may differ while threads own regions to allocate
    /// in, since witnesses count those as empty, as full or by the byte.
    pub fn slack(self) -> u64 {
        match self.collector() {
            Collector::Z => 4 * MIB,
            Collector::G1 | Collector::Shenandoah => 2 * MIB,
            _ => 0,
        }
    }

    /// The JVM in the mode that takes a flag on some releases only, and logging.
    pub fn prepare(self, jvm: &Jvm) -> Jvm {
        let is_a_choice = jvm.has("jdk >= 21 & jdk < 24");
        let jvm = match self.collector() {
            // Its regions would be as large as the slack.
            Collector::Shenandoah => {
                let offered = SHENANDOAH_WINDOWS.iter().filter(|it| jvm.has(&format!("flag.{it}")));
                let windows: Vec<_> = offered.map(|name| format!("-XX:{name}=1000")).collect();
                assume::defaults(jvm, &assume::SMALL_PAGES).flags(windows)
            }
            Collector::Z => assume::defaults(jvm, &["ZCollectionInterval"]),
            _ => jvm.clone(),
        };
        log::logging(&jvm).flags(match self {
            Self::Shenandoah if jvm.release() >= 24 => Some("-XX:ShenandoahGCMode=satb"),
            Self::Z if is_a_choice => Some("-XX:-ZGenerational"),
            Self::GenerationalZ if is_a_choice => Some("-XX:+ZGenerational"),
            _ => None,
        })
    }

    /// Runs the steps in the case's guest, and checks that the log has what they must cause.
    pub fn watch(self, jvm: &Jvm) -> Outcome<(Run, Log)> {
        let overreaches = self.steps().contains(&"Overreach");
        let jvm = assume::defaults(jvm, if overreaches { &assume::SURVIVAL } else { &[] });
        let run = self.prepare(&jvm).args(self.steps()).run()?;
        let log = log::read(&run)?;
        let has_pause = |kind, cause| {
            log.pauses.iter().any(|it| it.kind == kind && it.cause.as_deref() == cause)
        };
        let has_cycle =
            |cause| log.cycles.iter().any(|it| it.has_cause(cause) && it.sizes.is_some());
        let is_complete = match self {
            Self::Serial | Self::Parallel => {
                has_pause(Pause::Young, Some("Allocation Failure"))
                    && ["System.gc()", FORCED, "Allocation Failure"]
                        .into_iter()
                        .all(|cause| has_pause(Pause::Full, Some(cause)))
            }
            Self::G1 => {
                has_pause(Pause::Young, Some("System.gc()"))
                    && has_pause(Pause::Remark, None)
                    && has_pause(Pause::Mixed, Some("G1 Evacuation Pause"))
                    && has_pause(Pause::Full, Some(FORCED))
            }
            Self::Epsilon => log == Log::default(),
            _ => REQUESTS.into_iter().all(has_cycle) && has_pause(Pause::Phase, None),
        };
        log.require(is_complete, "what the steps cause")?;
        Ok((run, log))
    }
}

impl Parameter for Gc {
    fn configure(self, setup: &mut Setup) {
        self.collector().configure(setup);
        setup.require("vm.hotspot");
        // Compilers cost more than they save here, and change the non-heap pools at any time.
        setup.add_flags(["-Xint", "-XX:-DisableExplicitGC"]);
        // Each worker wastes some space, and loaded classes must not cause a collection.
        setup.add_flags([
            "-XX:ParallelGCThreads=2",
            "-XX:ConcGCThreads=1",
            "-XX:MetaspaceSize=64m",
        ]);
        match self.collector() {
            Collector::Shenandoah | Collector::Epsilon => setup.add_flags(["-Xms256m", "-Xmx256m"]),
            // ZGC starts cycles of its own from a tenth of the maximum on.
            Collector::Z => setup.add_flags(["-Xms16m", "-Xmx1g"]),
            // The ratios make collections resize the heap.
            _ => setup.add_flags([
                "-Xms64m",
                "-Xmx128m",
                "-Xmn16m",
                "-XX:MinHeapFreeRatio=90",
                "-XX:MaxHeapFreeRatio=95",
                "-XX:MarkSweepDeadRatio=0",
            ]),
        }
        match self {
            Self::G1 => {
                setup.add_flags(provoke::G1_MIXED);
                setup.add_flags("-XX:MaxTenuringThreshold=1");
                setup.add_flags("-XX:InitiatingHeapOccupancyPercent=100");
            }
            Self::GenerationalShenandoah => {
                setup.require("jdk >= 24");
                setup.add_flags("-XX:ShenandoahGCMode=generational");
                // The age of tenuring would else adapt to the run.
                setup.add_flags("-XX:ShenandoahGenerationalMinTenuringAge=15");
            }
            Self::Z => setup.require("jdk < 24"),
            Self::GenerationalZ => setup.require("jdk >= 21"),
            _ => {}
        }
    }
}

/// The `on_load` of a case whose steps include `Force`.
pub fn serve_force(vm: &Vm) -> Outcome {
    vm.at_checkpoints(|vm| Ok(vm.force_garbage_collection()?));
    Ok(())
}

/// The log as far as it had got when the guest reported after this step.
pub fn log_after_step(run: &Run, index: usize) -> Outcome<Log> {
    log::up_to(run, row(run, &format!("log {index}"))?)
}

/// The bytes are what the log rounded down to this size, give or take the slack.
#[track_caller]
pub fn check_size(bytes: u64, logged: Size, slack: u64, subject: &str) -> Outcome {
    let exact = logged.range();
    check_within!(bytes, exact.start.saturating_sub(slack)..exact.end + slack, "{subject}");
    Ok(())
}
