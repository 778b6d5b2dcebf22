//! G1's young, remark and full pauses, each provoked and then seen by three witnesses.

use crate::log::{self, Pause};
use crate::provoke;
use crate::witnesses::jvmti;
use jvm_conform_case::prelude::*;

/// A young generation that holds all of start-up, so that the guest causes every pause.
const G1: [&str; 6] =
    ["-XX:+UseG1GC", "-Xint", "-Xms128m", "-Xmx128m", "-Xmn32m", "-XX:-DisableExplicitGC"];

/// `System.gc()` runs a full collection, or with this flag a concurrent cycle.
fn explicit_gc(pause: Pause) -> &'static str {
    match pause {
        Pause::Remark => "-XX:+ExplicitGCInvokesConcurrent",
        _ => "-XX:-ExplicitGCInvokesConcurrent",
    }
}

/// Filling eden causes a young pause; `System.gc()` causes a full pause, or with
/// `ExplicitGCInvokesConcurrent` a young pause and then a remark. The log has those and no others.
#[jvm_test(
    requires = "gc.g1",
    guest = "PauseProvoker",
    args = ["{pause:?}"],
    flags = [G1, explicit_gc(pause)],
    each(pause = [Young, Remark, Full]),
    covers = ["UseG1GC", "ExplicitGCInvokesConcurrent"],
)]
fn log_shows_the_pause(jvm: Jvm, pause: Pause) -> Outcome {
    let expected: &[Pause] = match pause {
        Pause::Remark => &[Pause::Young, Pause::Remark, Pause::Cleanup],
        _ => &[pause],
    };
    check_eq!(log::own_pauses(&log::logging(&jvm).run()?)?, expected, "the list of pauses");
    Ok(())
}

/// JVMTI posts a start and then a finish for each pause in the log. Before 11 it leaves out cleanup.
#[jvm_test(
    requires = "gc.g1",
    guest = "PauseProvoker",
    args = ["{pause:?}"],
    flags = [G1, explicit_gc(pause)],
    capabilities = [can_generate_garbage_collection_events],
    on_load = jvmti::report_events,
    each(pause = [Young, Remark, Full]),
    covers = ["GarbageCollectionStart", "GarbageCollectionFinish"],
)]
fn jvmti_brackets_the_pause(jvm: Jvm, pause: Pause) -> Outcome {
    let run = log::logging(&jvm).run()?;
    let mut pauses = log::own_pauses(&run)?;
    check!(pauses.contains(&pause), "the log has no {pause:?} pause: {pauses:?}");
    pauses.retain(|logged| *logged != Pause::Cleanup || jvm.release() >= 11);
    check_eq!(jvmti::own_starts(&run)?.len(), pauses.len(), "the number of start events");
    jvmti::check_alternation(&run)
}

/// The young generation's bean counts a young pause, the old generation's a full one, and from 20
/// on a third bean counts remark and cleanup.
#[jvm_test(
    requires = "gc.g1",
    guest = "PauseProvoker",
    args = ["{pause:?}", "count"],
    flags = [G1, explicit_gc(pause)],
    each(pause = [Young, Full]),
    variants = [20],
    covers = ["GarbageCollectorMXBean.getCollectionCount"],
)]
fn beans_count_the_pause(pause: Pause) {}

/// From 20 on, the bean `G1 Concurrent GC` counts the remark and the cleanup pause of a cycle.
#[jvm_test(
    requires = "gc.g1 & jdk >= 20",
    guest = "PauseProvoker",
    args = ["Remark", "count"],
    flags = [G1, explicit_gc(Pause::Remark)],
    covers = ["GarbageCollectorMXBean.getCollectionCount"],
)]
fn concurrent_bean_counts_remark_and_cleanup(jvm: Jvm) -> Outcome {
    check_eq!(jvm.run()?.fact::<u32>("G1 Concurrent GC")?, 2);
    Ok(())
}

/// After a cycle has found garbage in old regions, one more young pause passes and the next is
/// mixed. With `G1MixedGCCountTarget=1` that one frees the garbage, and pauses are young again.
#[jvm_test(
    requires = "gc.g1",
    guest = "support.Provoke",
    args = ["Mixed", "Young"],
    flags = ["-XX:+UseG1GC", "-Xint", provoke::HEAP, provoke::G1_MIXED],
    covers = ["G1MixedGCCountTarget", "G1HeapWastePercent"],
)]
fn mixed_pause_follows_a_cycle(jvm: Jvm) -> Outcome {
    use Pause::*;
    let run = log::logging(&jvm).run()?;
    let expected = [Young, Young, Remark, Cleanup, Young, Mixed, Young];
    check_eq!(log::own_pauses(&run)?, expected, "the list of pauses");
    let log = log::own(&run)?;
    log.require(log.cycles.len() == 1, "the end of one cycle")?;
    let [Some(last_young), Some(mixed)] = [4, 5].map(|index| log.pauses[index].sizes) else {
        fail!("a pause has no sizes");
    };
    // Of the 3 MiB of garbage, some shares its region with what start-up left.
    check_within!(mixed.after.bytes + (1 << 20), ..last_young.after.range().end);
    Ok(())
}
