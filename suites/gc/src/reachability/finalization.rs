//! Finalizers and cleaners.

use super::{small_heap, times, with_g1_cycles};
use jvm_conform_case::prelude::*;

/// How a Java array of counts prints that repeats this pattern.
fn counts(pattern: &[u32], length: usize) -> String {
    format!("{:?}", pattern.repeat(length / pattern.len()))
}

/// Each unreachable object is finalized once, also a clone, a half-built one, one in a ring and one
/// whose finalizer throws; a reachable one is not. Weak references to an object and its belongings
/// are cleared before its finalizer runs. Phantom ones are enqueued only after it has run and the
/// resurrected object has died again, which does not finalize it a second time.
#[jvm_test(
    guest = "reachability.Finalizers",
    flags = [small_heap(gc)],
    each(gc = with_g1_cycles()),
    covers = ["Object.finalize"],
)]
fn finalizer_runs_once_between_weak_and_phantom(jvm: Jvm, gc: Collector) -> Outcome {
    let run = jvm.run()?;
    run.check_facts(&[("runs", times(2, &counts(&[0, 1, 1, 1, 1, 1], 600)))])?;
    // The three reports come while the finalizer runs, after it, and after the second death.
    jvm.common_snapshot(run.fact_table(["weak", "phantoms enqueued", "finalizations", "product"]))
}

/// With `--finalization=disabled`, an object becomes phantom reachable without being finalized.
#[jvm_test(
    requires = "jdk >= 18 & gc.reclaims",
    guest = "reachability.Finalizers",
    args = ["disabled"],
    flags = ["--finalization=disabled", "-XX:-DisableExplicitGC"],
    covers = ["Object.finalize"],
)]
fn disabled_finalizers_do_not_run(jvm: Jvm) -> Outcome {
    jvm.run()?.check_facts(&[("weak", "cc"), ("phantoms enqueued", "2"), ("finalizations", "0")])
}

/// A cleaning action runs once: by hand, or after its object has become phantom reachable. Neither
/// an action that throws nor the loss of the `Cleanable` or of the `Cleaner` keeps one from running.
#[jvm_test(
    requires = "jdk >= 9",
    guest = "reachability.Cleaners",
    flags = [small_heap(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["Cleaner.register", "Cleanable.clean"],
)]
fn cleaning_action_runs_once(jvm: Jvm, gc: Collector) -> Outcome {
    let (while_held, at_last) = (counts(&[0, 1, 1, 1], 200), counts(&[1], 200));
    jvm.run()?.check_facts(&[("runs", format!("{while_held} | {at_last} | {at_last}"))])
}
