//! `UseRTMDeopt` and the flags of its abort ratio.

use crate::support::*;
use jvm_conform_case::prelude::*;

/// Without retries, one lock is one attempt.
const DEOPT: [&str; 3] = [STATISTICS, "-XX:+UseRTMDeopt", "-XX:RTMRetryCount=0"];
const ABORT: Order = Order::Abort(Cause::Explicit(0));

/// A method whose transactions all abort is deoptimised once, after exactly `RTMAbortThreshold`
/// aborts, and elides no more.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold={threshold}"],
    each(lock = Lock::BOTH, threshold = [1, 7]),
    covers = ["UseRTMDeopt", "RTMAbortThreshold"],
)]
fn high_ratio_ends_elision_at_the_threshold(jvm: Jvm, lock: Lock, threshold: u64) -> Outcome {
    let elision = jvm.logging().undisturbed().elide("Explicit:12 Plain:5")?;
    check_eq!(elision.attempts()?, threshold, "the number of attempts");
    check_eq!(elision.run.fact::<u32>("compilations")?, 2);
    check_eq!(elision.state_changes()?, 1);
    Ok(())
}

/// Without `UseRTMDeopt`, no number of aborts ends elision.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [STATISTICS, "-XX:-UseRTMDeopt", "-XX:RTMRetryCount=0", "-XX:RTMAbortThreshold=1"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMDeopt"],
)]
fn is_ignored_without_the_flag(jvm: Jvm, lock: Lock) -> Outcome {
    jvm.common_snapshot(jvm.logging().undisturbed().elide("Explicit:12")?.history()?)
}

/// With one abort in four, elision ends if `RTMAbortRatio` is 24, and goes on if it is 26.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold=2", "-XX:RTMAbortRatio={percent}"],
    each(lock = Lock::BOTH, percent = [24, 26]),
    covers = ["RTMAbortRatio"],
)]
fn is_compared_with_the_flag(jvm: Jvm, lock: Lock, percent: u32) -> Outcome {
    let one_in_four =
        Orders::always([Order::Undisturbed, Order::Undisturbed, Order::Undisturbed, ABORT]);
    let elision = jvm.ordering(one_in_four).elide("Plain:20")?;
    check_eq!(elision.attempts()?, if percent < 25 { 8 } else { 20 }, "the number of attempts");
    Ok(())
}

/// A method that reaches `RTMLockingThreshold` locks at a low ratio is deoptimised once and then
/// elides for good. One lock short of it, later aborts still end elision.
#[jvm_test(
    requires = "rtm.software",
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold=2", "-XX:RTMAbortRatio=10", "-XX:RTMLockingThreshold={threshold}"],
    each(lock = Lock::BOTH, threshold = [10, 11]),
    covers = ["UseRTMDeopt", "RTMLockingThreshold"],
)]
fn low_ratio_makes_elision_permanent(jvm: Jvm, lock: Lock, threshold: u32) -> Outcome {
    // HotSpot looks at its counters only after an abort, which here is the tenth lock.
    let orders = Orders::next(9, Order::Undisturbed).then(Orders::always([ABORT]));
    let elision = jvm.logging().ordering(orders).elide("Plain:30")?;
    check_eq!(elision.attempts()?, if threshold == 10 { 30 } else { 11 }, "the number of attempts");
    check_eq!(elision.state_changes()?, 1);
    Ok(())
}

/// Code that was recompiled for an unrelated reason still watches its abort ratio.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold=5"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMDeopt"],
)]
fn is_still_watched_after_an_unrelated_deoptimisation(jvm: Jvm, lock: Lock) -> Outcome {
    jvm.common_snapshot(jvm.logging().undisturbed().elide("Plain:2 Trap Explicit:12")?.history()?)
}

/// After a high ratio has ended elision, an unrelated deoptimisation starts it afresh, since the
/// new code may behave otherwise.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold=5"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMDeopt"],
)]
fn starts_afresh_after_an_unrelated_deoptimisation(jvm: Jvm, lock: Lock) -> Outcome {
    jvm.common_snapshot(
        jvm.logging().undisturbed().elide("Explicit:8 Trap Explicit:12")?.history()?,
    )
}

/// The option `UseRTMLockEliding` keeps a method eliding whatever its ratio.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold=1", "-XX:CompileCommand=option,Locker::elided,UseRTMLockEliding"],
    each(lock = Lock::BOTH),
    covers = ["UseRTMLockEliding"],
)]
fn can_be_overruled_per_method(jvm: Jvm, lock: Lock) -> Outcome {
    jvm.common_snapshot(jvm.logging().undisturbed().elide("Explicit:12")?.history()?)
}

/// While `RTMLockingCalculationDelay` has not passed, aborts do not end elision.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, "-XX:RTMAbortThreshold=1", "-XX:RTMLockingCalculationDelay=3600000"],
    each(lock = Lock::BOTH),
    covers = ["RTMLockingCalculationDelay"],
)]
fn is_not_calculated_during_the_delay(jvm: Jvm, lock: Lock) -> Outcome {
    check_eq!(jvm.undisturbed().elide("Explicit:12")?.attempts()?, 12, "the number of attempts");
    Ok(())
}

/// When `RTMLockingCalculationDelay` has passed, and not before, aborts end elision.
#[jvm_test(
    guest = "Locker",
    on_load = announce_compiled_code,
    flags = [DEOPT, NO_AVX, "-XX:RTMAbortThreshold=1", "-XX:RTMLockingCalculationDelay=800"],
    each(lock = Lock::BOTH),
    covers = ["RTMLockingCalculationDelay"],
)]
fn is_calculated_after_the_delay(jvm: Jvm, lock: Lock) -> Outcome {
    let run = jvm.undisturbed().elide("AbortUntilRecompiled Test:5")?.run;
    check_within!(run.fact::<u64>("recompiled at")?, 800.., "the uptime when elision ended");
    check_eq!(
        run.fact::<u32>("transactional")?,
        0,
        "the number of {lock:?} locks elided afterwards"
    );
    Ok(())
}
