//! Which locks are elided.

use crate::support::*;
use jvm_conform_case::prelude::*;

/// An uncontended lock in compiled code runs as a transaction, and each attempt either commits or
/// is counted as an abort.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount=0"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking", "UseRTMForStackLocks", "RTMTotalCountIncrRate"],
)]
fn uncontended_lock_is_a_transaction(jvm: Jvm, lock: Lock) -> Outcome {
    let elision = jvm.undisturbed().elide("Test:20")?;
    let committed = elision.run.fact::<u64>("transactional")?;
    check_eq!(elision.attempts()?, 20, "the number of attempts");
    check_eq!(committed + elision.counters.aborts, 20);
    check_within!(committed, 10..);
    Ok(())
}

/// Without `UseRTMForStackLocks`, a lock is elided only once its monitor has been inflated.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount=0", "-XX:-UseRTMForStackLocks"],
    each(lock = [Stack]),
    covers = ["UseRTMLocking", "UseRTMForStackLocks"],
)]
fn begins_after_inflation(jvm: Jvm, lock: Lock) -> Outcome {
    let elision = jvm.undisturbed().elide("Test:7 Inflate Test:10")?;
    let [before, after] = elision.run.facts::<u32>("transactional")?[..] else {
        fail!("expected two counts")
    };
    check_eq!(before, 0, "the number of elided {lock:?} locks");
    check_within!(after, 1..=10);
    check_eq!(elision.attempts()?, 10);
    Ok(())
}

/// With `UseRTMForStackLocks`, a lock is elided before and after its monitor is inflated.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount=0"],
    each(lock = [Stack]),
    covers = ["UseRTMForStackLocks"],
)]
fn goes_on_after_inflation(jvm: Jvm, lock: Lock) -> Outcome {
    let elision = jvm.undisturbed().elide("Test:7 Inflate Test:10")?;
    check!(
        !elision.run.facts::<u32>("transactional")?.contains(&0),
        "a {lock:?} lock was not elided throughout"
    );
    check_eq!(elision.attempts()?, 17);
    Ok(())
}

/// The option `NoRTMLockEliding` keeps the method that it names from eliding, and no other.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount=0", "-XX:CompileCommand=option,Locker::{method},NoRTMLockEliding"],
    each(lock = Lock::BOTH, method = ["elided", "another"]),
    covers = ["NoRTMLockEliding"],
)]
fn can_be_switched_off_per_method(jvm: Jvm, lock: Lock, method: &'static str) -> Outcome {
    let expected = if method == "elided" { 0 } else { 10 };
    check_eq!(jvm.undisturbed().elide("Plain:10")?.attempts()?, expected, "the number of attempts");
    Ok(())
}
