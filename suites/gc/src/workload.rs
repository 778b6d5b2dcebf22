//! One workload per collector, which the guest `witnesses.Workload` runs for any witness.
//!
//! Besides those of `support.Provoke`, its steps are `Start` (nothing), `Hold` (4 MiB in small
//! arrays), `HoldLarge` (one array of at least that), `Release` (all that is held), `Fragment`,
//! `Force` (JVMTI's collection) and `Overreach` (an allocation that must fail).

mod rows;
mod rules;

pub(crate) use rows::row_struct;
pub use rows::{Fields, FromFields, row, rows};
pub use rules::Rules;

use crate::log::{self, Log, Pause, Size};
use crate::provoke;
use jvm_conform_case::prelude::*;

pub const MIB: u64 = 1 << 20;
const FORCED: &str = "JvmtiEnv ForceGarbageCollection";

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
                "Start Hold Young HoldLarge Full Hold Young Release Force Hold Overreach"
            }
            Self::G1 => {
                "Start Hold Young Young Fragment HoldLarge Release Cycle Young Young Hold Force Young"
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
        log::logging(jvm).flags(match self {
            Self::Z if is_a_choice => Some("-XX:-ZGenerational"),
            Self::GenerationalZ if is_a_choice => Some("-XX:+ZGenerational"),
            _ => None,
        })
    }

    /// Runs the steps in the case's guest, and checks that the log has what they must cause.
    pub fn watch(self, jvm: &Jvm) -> Outcome<(Run, Log)> {
        let run = self.prepare(jvm).args(self.steps()).run()?;
        let log = log::read(&run)?;
        let has_pause = |kind, cause| {
            log.pauses.iter().any(|it| it.kind == kind && it.cause.as_deref() == cause)
        };
        let has_cycle = |cause| log.cycles.iter().any(|it| it.cause.as_deref() == Some(cause));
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
            _ => has_cycle("System.gc()") && has_cycle(FORCED) && has_pause(Pause::Phase, None),
        };
        check!(is_complete, "the log does not show what the steps cause: {log:?}");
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

/// The log as far as it had got when it had this length.
pub fn log_up_to(run: &Run, length: u64) -> Outcome<Log> {
    let text = run.file(log::FILE)?;
    let Some(written) = text.get(..length as usize) else {
        fail!("the log once had {length} bytes, and ends with {}", text.len());
    };
    let mut log = Log::parse(written);
    // JDK 8 writes the first half of a line when the pause begins.
    log.pauses.retain(|pause| pause.milliseconds.is_some());
    Ok(log)
}

/// The log as far as it had got when the guest reported after this step.
pub fn log_after_step(run: &Run, index: usize) -> Outcome<Log> {
    log_up_to(run, row(run, &format!("log {index}"))?)
}

/// The bytes are what the log rounded down to this size, give or take the slack.
#[track_caller]
pub fn check_size(bytes: u64, logged: Size, slack: u64, subject: &str) -> Outcome {
    let exact = logged.range();
    check_within!(bytes, exact.start.saturating_sub(slack)..exact.end + slack, "{subject}");
    Ok(())
}
