//! `PrintPreciseRTMLockingStatistics` and `RTMTotalCountIncrRate`.

use crate::support::*;
use jvm_conform_case::prelude::*;

/// Transactions that abort leave no statistics by default, or with the flag off.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [NO_AVX, switched_off.then_some("-XX:-PrintPreciseRTMLockingStatistics")],
    each(lock = Lock::BOTH, switched_off = [false, true]),
    covers = ["PrintPreciseRTMLockingStatistics"],
    bug = "JDK-8031320",
)]
fn absent_unless_asked_for(jvm: Jvm, lock: Lock, switched_off: bool) -> Outcome {
    let run = jvm.undisturbed().elide("Explicit:5 Test:16")?.run;
    check_within!(
        run.fact::<u64>("transactional")?,
        jvm.most_of(16),
        "the number of elided {lock:?} locks"
    );
    check!(
        !run.jvm_output().contains("rtm lock"),
        "statistics were printed (switched off: {switched_off})"
    );
    Ok(())
}

/// Without RTM locking there are no transactions and no statistics, even if they are asked for.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, NO_AVX, "-XX:-UseRTMLocking"],
    each(lock = [Inflated]),
    covers = ["PrintPreciseRTMLockingStatistics", "UseRTMLocking"],
    bug = "JDK-8031320",
)]
fn absent_without_rtm_locking(jvm: Jvm, lock: Lock) -> Outcome {
    let elision = jvm.elide("Explicit:5 Test:10")?;
    check_eq!(elision.run.fact::<u32>("transactional")?, 0, "the number of elided {lock:?} locks");
    check_eq!(elision.attempts()?, 0);
    check!(!elision.run.jvm_output().contains("rtm lock"), "statistics were printed");
    Ok(())
}

/// What the guest does inside the lock to abort the transaction.
#[derive(Clone, Copy, Debug)]
enum Abort {
    Explicit,
    Conflict,
    Overflow,
    Nested,
}

impl Parameter for Abort {
    fn configure(self, setup: &mut Setup) {
        if matches!(self, Self::Conflict) {
            // The guest has to see each abort, which a retry that commits would hide from it.
            setup.add_flags("-XX:RTMRetryCount=0");
            // On one core, hardware has no conflicts: the switch to the other thread aborts first.
            if !std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
                setup.require("rtm.software");
            }
        }
    }
}

/// Each kind of abort inside an elided lock is counted under its own heading, in an entry for the
/// locking method.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, NO_AVX],
    each(abort = [Explicit, Conflict, Overflow, Nested], lock = Lock::BOTH),
    covers = ["PrintPreciseRTMLockingStatistics"],
    bug = "JDK-8031320",
)]
fn count_each_abort_kind(jvm: Jvm, abort: Abort, lock: Lock) -> Outcome {
    // Software TSX gives the other thread a turn. On hardware, a section has to wait for its write.
    let (times, reads) = if jvm.has("rtm.software") { (4, 1) } else { (20, 20_000) };
    let jvm = if matches!(abort, Abort::Conflict) { jvm } else { jvm.undisturbed() };
    let elision = jvm.elide(&format!("Linger:{reads} {abort:?}:{times}"))?;
    let bit = match abort {
        Abort::Explicit => status::EXPLICIT,
        Abort::Conflict => status::CONFLICT,
        Abort::Overflow => status::OVERFLOW,
        Abort::Nested => status::NESTED,
    };
    check_contains!(elision.run.jvm_output(), "Locker.elided@");
    check_within!(elision.counters.aborts, 1..=elision.attempts()?, "the number of aborts");
    check_within!(
        elision.counters.aborts_with(bit),
        *jvm.most_of(times).start()..=elision.counters.aborts,
        "the number of {abort:?} aborts of {lock:?} locks"
    );
    Ok(())
}

/// With a different number of aborts of each cause, each counter shows its own number.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMRetryCount=0"],
    each(lock = Lock::BOTH),
    covers = ["PrintPreciseRTMLockingStatistics"],
)]
fn keep_the_causes_apart(jvm: Jvm, lock: Lock) -> Outcome {
    let causes =
        [Cause::Explicit(0xff), Cause::Conflict, Cause::Overflow, Cause::Debug, Cause::Interrupt];
    let aborts = (1..).zip(causes).map(|(count, cause)| Orders::next(count, Order::Abort(cause)));
    let orders =
        aborts.fold(Orders::default(), Orders::then).then(Orders::always([Order::Undisturbed]));
    jvm.common_snapshot(jvm.ordering(orders).elide("Plain:21")?.statistics()?)
}

/// At a rate above 1, only some attempts are counted, and the total is scaled up by the rate.
/// Aborts are still counted one by one.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:RTMTotalCountIncrRate=256", "-XX:RTMRetryCount=0"],
    each(lock = Lock::BOTH),
    covers = ["RTMTotalCountIncrRate"],
)]
fn total_is_sampled_at_the_rate(jvm: Jvm, lock: Lock) -> Outcome {
    let always_aborting = jvm.ordering(Orders::always([Order::Abort(Cause::Explicit(0))]));
    let counters = always_aborting.elide("Explicit:2048")?.counters;
    check_eq!(counters.aborts, 2048, "the aborts of {lock:?} locks");
    check_eq!(counters.total % 256, 0);
    // HotSpot samples by the time-stamp counter's low bits, which on some CPUs advance in steps.
    // So the total may be 0, or many times 2048; without sampling it would be 256 times.
    check_within!(counters.total, ..128 * 2048);
    Ok(())
}
