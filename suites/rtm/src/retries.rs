//! `RTMRetryCount` after an abort.

use crate::support::*;
use jvm_conform_case::prelude::*;

const CONFLICT: Order = Order::Abort(Cause::Conflict);

/// A lock whose transactions all conflict is tried once, retried `RTMRetryCount` times, and then
/// taken for real.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount={retries}"],
    each(lock = Lock::BOTH, retries = [0, 1, 12]),
    covers = ["RTMRetryCount"],
)]
fn conflicts_are_retried_that_often(jvm: Jvm, lock: Lock, retries: u64) -> Outcome {
    let elision = jvm.ordering(Orders::always([CONFLICT])).elide("Plain:3")?;
    check_eq!(elision.attempts()?, 3 * (1 + retries), "the number of attempts");
    Ok(())
}

/// Retrying ends with the first commit, and by default each lock has five retries of its own.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS],
    each(lock = Lock::BOTH),
    covers = ["RTMRetryCount"],
)]
fn end_with_a_commit(jvm: Jvm, lock: Lock) -> Outcome {
    let commit_after =
        |conflicts| Orders::next(conflicts, CONFLICT).then(Orders::next(1, Order::Undisturbed));
    let orders = commit_after(3).then(commit_after(5)).then(Orders::always([CONFLICT]));
    let elision = jvm.ordering(orders).elide("Plain:3")?;
    check_eq!(elision.ledger()?.commits(), 2);
    // The three locks take 4, 6 and 6 attempts.
    jvm.common_snapshot(elision.statistics()?)
}

/// An abort whose status does not say that a retry may succeed is not retried.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS],
    each(lock = Lock::BOTH),
    covers = ["RTMRetryCount"],
)]
fn are_not_spent_on_hopeless_aborts(jvm: Jvm, lock: Lock) -> Outcome {
    let hopeless = [Cause::Explicit(0xff), Cause::Overflow, Cause::Debug, Cause::Instruction]
        .map(Order::Abort);
    jvm.common_snapshot(jvm.ordering(Orders::always(hopeless)).elide("Plain:4")?.statistics()?)
}
