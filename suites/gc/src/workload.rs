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
use jvm_conform_case::Collector::*;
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

/// The collectors that have a workload. Here `Z` is always without generations.
pub const COLLECTORS: [Collector; 8] =
    [Serial, Parallel, G1, Shenandoah, GenerationalShenandoah, Z, GenerationalZ, Epsilon];

/// Those, and OpenJ9's policies.
pub fn of_any_jvm() -> impl Iterator<Item = Collector> {
    COLLECTORS.into_iter().chain(Collector::of_openj9())
}

pub fn reclaiming() -> impl Iterator<Item = Collector> {
    COLLECTORS.into_iter().filter(|gc| *gc != Epsilon)
}

pub fn requirement(gc: Collector) -> &'static str {
    match gc {
        Z => "vm.hotspot & jdk < 24",
        _ if gc.is_of_openj9() => "vm.openj9",
        _ => "vm.hotspot",
    }
}

/// The flags under which only the workload's steps cause collections.
pub fn flags(gc: Collector) -> Vec<&'static str> {
    // Compilers cost more than they save here, and change the non-heap pools at any time.
    let mut flags = vec!["-Xint", "-XX:-DisableExplicitGC"];
    if gc.is_of_openj9() {
        flags.extend(["-XX:ParallelGCThreads=2", "-Xms64m", "-Xmx128m"]);
        flags.extend(matches!(gc, Gencon | Balanced).then_some("-Xmn16m"));
        return flags;
    }
    // Each worker wastes some space, and loaded classes must not cause a collection.
    flags.extend(["-XX:ParallelGCThreads=2", "-XX:ConcGCThreads=1", "-XX:MetaspaceSize=64m"]);
    match gc.in_default_mode() {
        Shenandoah | Epsilon => flags.extend(["-Xms256m", "-Xmx256m"]),
        // ZGC starts cycles of its own from a tenth of the maximum on.
        Z => flags.extend(["-Xms16m", "-Xmx1g"]),
        // The ratios make collections resize the heap.
        _ => flags.extend([
            "-Xms64m",
            "-Xmx128m",
            "-Xmn16m",
            "-XX:MinHeapFreeRatio=90",
            "-XX:MaxHeapFreeRatio=95",
            "-XX:MarkSweepDeadRatio=0",
        ]),
    }
    match gc {
        G1 => {
            flags.extend(provoke::G1_MIXED);
            flags.extend(["-XX:MaxTenuringThreshold=1", "-XX:InitiatingHeapOccupancyPercent=100"]);
        }
        // The age of tenuring would else adapt to the run.
        GenerationalShenandoah => flags.extend([
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:ShenandoahGenerationalMinTenuringAge=15",
        ]),
        _ => {}
    }
    flags
}

pub fn is_concurrent(gc: Collector) -> bool {
    matches!(gc.in_default_mode(), Shenandoah | Z | Metronome)
}

pub fn steps(gc: Collector) -> Vec<&'static str> {
    let steps = match gc {
        Serial | Parallel | Gencon | OptThruput | OptAvgPause | Balanced => {
            "Settle Hold Young HoldLarge Full Hold Young Release Force Hold Overreach"
        }
        G1 => {
            "Settle Hold Young Young Fragment HoldLarge Release Cycle Young Young Hold Force Young"
        }
        _ => "Start Hold HoldLarge Full Hold Force Release Full",
    };
    steps.split(' ').collect()
}

/// How far two readings of the heap's usage may differ while threads own regions to allocate
/// in, since witnesses count those as empty, as full or by the byte.
pub fn slack(gc: Collector) -> u64 {
    match gc.in_default_mode() {
        Z | Balanced => 4 * MIB,
        G1 | Shenandoah | Metronome => 2 * MIB,
        Gencon | OptThruput | OptAvgPause | NoGc => MIB,
        _ => 0,
    }
}

/// The JVM with the flags that only some releases take, and logging.
pub fn prepare(gc: Collector, jvm: &Jvm) -> Jvm {
    let jvm = match gc.in_default_mode() {
        // Its regions would be as large as the slack.
        Shenandoah => {
            let offered = SHENANDOAH_WINDOWS.iter().filter(|it| jvm.has(&format!("flag.{it}")));
            let windows: Vec<_> = offered.map(|name| format!("-XX:{name}=1000")).collect();
            assume::small_pages(jvm).flags(windows)
        }
        Z => assume::defaults(jvm, &["ZCollectionInterval"]),
        _ => jvm.clone(),
    };
    log::logging(&jvm).flags(match gc {
        Shenandoah if jvm.release() >= 24 => Some("-XX:ShenandoahGCMode=satb"),
        Z if jvm.has("flag.ZGenerational") => Some("-XX:-ZGenerational"),
        _ => None,
    })
}

/// Runs the steps in the case's guest, and checks that the log has what they must cause.
pub fn watch(gc: Collector, jvm: &Jvm) -> Outcome<(Run, Log)> {
    let overreaches = steps(gc).contains(&"Overreach");
    let jvm = assume::defaults(jvm, if overreaches { &assume::SURVIVAL } else { &[] });
    let run = prepare(gc, &jvm).args(steps(gc)).run()?;
    let log = log::read(&run)?;
    let has_pause =
        |kind, cause| log.pauses.iter().any(|it| it.kind == kind && it.cause.as_deref() == cause);
    let has_cycle = |cause| log.cycles.iter().any(|it| it.has_cause(cause) && it.sizes.is_some());
    let is_complete = match gc {
        Serial | Parallel => {
            has_pause(Pause::Young, Some("Allocation Failure"))
                && ["System.gc()", FORCED, "Allocation Failure"]
                    .into_iter()
                    .all(|cause| has_pause(Pause::Full, Some(cause)))
        }
        G1 => {
            has_pause(Pause::Young, Some("System.gc()"))
                && has_pause(Pause::Remark, None)
                && has_pause(Pause::Mixed, Some("G1 Evacuation Pause"))
                && has_pause(Pause::Full, Some(FORCED))
        }
        Gencon | Balanced if !has_pause(Pause::Young, Some("Allocation Failure")) => false,
        Gencon | Balanced | OptThruput | OptAvgPause => has_pause(Pause::Full, Some("System.gc()")),
        Metronome => has_cycle("System.gc()"),
        NoGc => true,
        Epsilon => log == Log::default(),
        _ => REQUESTS.into_iter().all(has_cycle) && has_pause(Pause::Phase, None),
    };
    log.require(is_complete, "what the steps cause")?;
    Ok((run, log))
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
