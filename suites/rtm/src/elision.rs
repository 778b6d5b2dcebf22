//! Which locks are elided.

use crate::support::*;
use jvm_conform_case::prelude::*;

/// An uncontended lock in compiled code runs as a transaction, and each attempt either commits or
/// is counted as an abort.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, NO_AVX, "-XX:RTMRetryCount=0"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMLocking", "UseRTMForStackLocks", "RTMTotalCountIncrRate"],
)]
fn uncontended_lock_is_a_transaction(jvm: Jvm, lock: Lock) -> Outcome {
    let elision = jvm.undisturbed().elide("Test:20")?;
    let committed = elision.run.fact::<u64>("transactional")?;
    check_eq!(elision.attempts()?, 20, "the number of attempts");
    check_eq!(committed + elision.counters.aborts, 20, "the sum of commits and aborts");
    check_within!(committed, jvm.most_of(20), "the number of elided {lock:?} locks");
    Ok(())
}

/// Without `UseRTMForStackLocks`, a lock is elided only once its monitor has been inflated.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, NO_AVX, "-XX:RTMRetryCount=0", "-XX:-UseRTMForStackLocks"],
    each(lock = [Stack]),
    covers = ["UseRTMLocking", "UseRTMForStackLocks"],
)]
fn begins_after_inflation(jvm: Jvm, lock: Lock) -> Outcome {
    let (elision, [before, after]) = around_inflation(&jvm)?;
    check_eq!(before, 0, "the number of elided {lock:?} locks");
    check_within!(after, jvm.most_of(20), "the number of elided locks after the inflation");
    check_eq!(elision.attempts()?, 20, "the number of attempts");
    Ok(())
}

/// With `UseRTMForStackLocks`, a lock is elided before and after its monitor is inflated.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, NO_AVX, "-XX:RTMRetryCount=0"],
    each(lock = [Stack]),
    covers = ["UseRTMForStackLocks"],
)]
fn goes_on_after_inflation(jvm: Jvm, lock: Lock) -> Outcome {
    let (elision, [before, after]) = around_inflation(&jvm)?;
    check_within!(before, jvm.most_of(16), "the number of elided {lock:?} locks");
    check_within!(after, jvm.most_of(20), "the number of elided locks after the inflation");
    check_eq!(elision.attempts()?, 16 + 20, "the number of attempts");
    Ok(())
}

/// Also gives how many were elided of 16 locks before an inflation, and of 20 after it.
fn around_inflation(jvm: &Jvm) -> Outcome<(Elision, [u64; 2])> {
    let elision = jvm.undisturbed().elide("Test:16 Inflate Test:20")?;
    let [before, after] = elision.run.facts("transactional")?[..] else {
        fail!("expected two counts")
    };
    Ok((elision, [before, after]))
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
