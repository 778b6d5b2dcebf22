//! An elided lock is still a lock.

use crate::support::*;
use jvm_conform_case::prelude::*;

/// The native methods that the scenarios call get compiled wrappers, as they would once hot.
const HOT_NATIVES: [&str; 3] = [
    "-XX:CompileCommand=compileonly,java/lang/Object.*",
    "-XX:CompileCommand=compileonly,java/lang/Thread.holdsLock",
    "-XX:CompileCommand=compileonly,java/lang/Runtime.gc",
];

/// Runs a scenario, which must try to elide each lock in its compiled code and leave the lock free.
/// That many of its threads have sections that can commit, and go on until enough have.
fn run(jvm: &Jvm, scenario: &str, eliding_threads: usize) -> Outcome<Run> {
    // On hardware, a thread would be done with a few before the next one is awake.
    let wanted = if jvm.has("rtm.software") { 6 } else { 5000 };
    let jvm = jvm.flags([STATISTICS, NO_AVX]).flags(HOT_NATIVES);
    let Elision { run, counters, .. } = jvm.elide(&format!("{wanted} {scenario}"))?;
    check_within!(counters.total, run.fact::<u64>("compiled")?.., "the number of attempts");
    check_eq!(
        run.facts::<u32>("elided")?,
        vec![wanted; eliding_threads],
        "the number of sections that each thread elided"
    );
    check_eq!(run.fact::<bool>("held after")?, false, "whether the lock is held afterwards");
    Ok(run)
}

/// Three threads that elide a lock exclude each other, and a fourth that takes it for real.
#[jvm_test(
    guest = "Sections",
    on_load = announce_compiled_code,
    each(lock = Lock::BOTH, interpreted = [0, 1]),
    covers = ["UseRTMLocking"],
)]
fn threads_exclude_each_other(jvm: Jvm, lock: Lock, interpreted: u32) -> Outcome {
    check_eq!(run(&jvm, &format!("Exclusion {interpreted}"), 3)?.fact::<u64>("torn")?, 0);
    Ok(())
}

/// A lock can be taken recursively, within and beyond the CPU's deepest nesting, and is released
/// only by the outermost exit.
#[jvm_test(
    guest = "Sections",
    on_load = announce_compiled_code,
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking"],
)]
fn recursion_is_balanced(jvm: Jvm, lock: Lock) -> Outcome {
    check_eq!(run(&jvm, "Recursion", 1)?.facts::<bool>("held inside")?, [true; 3]);
    Ok(())
}

/// `Thread.holdsLock` is true inside the lock, also while that native method is not compiled.
///
/// AVX is off, since only then does the call get through a transaction on real TSX. With it, a
/// `vzeroupper` aborts first.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, NO_AVX],
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking", "Thread.holdsLock"],
)]
fn lock_is_held_for_cold_native_code(jvm: Jvm, lock: Lock) -> Outcome {
    let elision = jvm.undisturbed().elide("Ask:6")?;
    check_eq!(elision.attempts()?, 6, "the number of attempts");
    let disowned = elision.run.fact::<u32>("disowned")?;
    check!(disowned == 0, "holdsLock was false inside {disowned} of 6 {lock:?} locks");
    Ok(())
}

/// Two threads take turns through `wait` and `notifyAll` inside the lock, and lose no turn.
#[jvm_test(
    guest = "Sections",
    on_load = announce_compiled_code,
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking"],
)]
fn wait_and_notify_hand_over(jvm: Jvm, lock: Lock) -> Outcome {
    check_eq!(run(&jvm, "HandOver", 0)?.fact::<u32>("handed over")?, 24);
    Ok(())
}

/// An exception inside the lock, thrown or implicit, keeps the writes before it and frees the lock.
#[jvm_test(
    guest = "Sections",
    on_load = announce_compiled_code,
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking"],
)]
fn exception_releases_the_lock(jvm: Jvm, lock: Lock) -> Outcome {
    let expected = ["IllegalStateException", "NullPointerException"].repeat(2);
    check_eq!(run(&jvm, "Exceptions", 0)?.facts::<String>("caught")?, expected);
    Ok(())
}

/// A collection inside the lock sees the section's writes: it keeps the new object and frees the old.
#[jvm_test(
    guest = "Sections",
    on_load = announce_compiled_code,
    flags = ["-XX:-DisableExplicitGC"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking"],
)]
fn collection_sees_the_sections_writes(jvm: Jvm, lock: Lock) -> Outcome {
    let run = run(&jvm, "Collections", 0)?;
    check_eq!(run.facts::<u32>("kept")?, [0, 1, 2]);
    check_eq!(run.facts::<bool>("collected")?, [true; 3]);
    Ok(())
}
