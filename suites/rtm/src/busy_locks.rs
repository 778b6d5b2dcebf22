//! A lock that another thread holds: `UseRTMXendForLockBusy`, `RTMRetryCount`, `RTMSpinLoopCount`.

use crate::support::*;
use jvm_conform_case::prelude::*;

/// A transaction that finds the lock busy is left by `xend` with `UseRTMXendForLockBusy`, and by
/// `xabort` without.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, if xend { "-XX:+UseRTMXendForLockBusy" } else { "-XX:-UseRTMXendForLockBusy" }],
    each(lock = Lock::BOTH, xend = [true, false]),
    covers = ["UseRTMXendForLockBusy"],
)]
fn are_left_by_xend_or_xabort(jvm: Jvm, lock: Lock, xend: bool) -> Outcome {
    let elision = jvm.undisturbed().elide("Busy:4")?;
    let attempts = elision.attempts()?;
    check_within!(attempts, 4..);
    let expected = if xend { 0..=0 } else { attempts / 2..=attempts };
    check_within!(
        elision.counters.aborts_with(status::EXPLICIT),
        expected,
        "the explicit aborts at {lock:?} locks"
    );
    if xend {
        check_within!(elision.counters.aborts, ..=attempts / 2, "the aborts of any kind");
    }
    Ok(())
}

/// A busy lock is tried once and retried `RTMRetryCount` times before the thread blocks.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount={retries}"],
    each(lock = Lock::BOTH, retries = [0, 3]),
    covers = ["RTMRetryCount"],
)]
fn are_retried_that_often(jvm: Jvm, lock: Lock, retries: u64) -> Outcome {
    let elision = jvm.undisturbed().elide("Busy:2")?;
    check_eq!(elision.attempts()?, 2 * (1 + retries), "the number of attempts");
    Ok(())
}

/// Before each retry of a busy inflated lock, the thread spins `RTMSpinLoopCount` times.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount=3", "-XX:RTMSpinLoopCount={spins}"],
    each(lock = [Inflated], spins = [1, 17, 200]),
    covers = ["RTMSpinLoopCount"],
)]
fn are_spun_on_before_each_retry(jvm: Jvm, lock: Lock, spins: u64) -> Outcome {
    let elision = jvm.undisturbed().elide("Busy")?;
    check_eq!(elision.attempts()?, 4);
    check_eq!(elision.ledger()?.pauses, 3 * spins, "the spins at an {lock:?} lock");
    Ok(())
}
