//! The RTM flags one by one. Defaults, kinds and ranges are those of the `java` manual and of the
//! flags' declarations in HotSpot.

use jvm_conform_case::prelude::*;

pub const UNLOCK: [&str; 2] =
    ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"];
pub const LOCK: [&str; 2] = ["-XX:-UnlockDiagnosticVMOptions", "-XX:-UnlockExperimentalVMOptions"];

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    name: &'static str,
    /// `product`, `experimental` or `diagnostic`.
    kind: &'static str,
    /// A valid value other than the default.
    other: &'static str,
}

impl Parameter for Flag {
    fn label(self) -> String {
        self.name.to_owned()
    }

    fn configure(self, setup: &mut Setup) {
        setup.covers.push(self.name.to_owned());
    }
}

impl Flag {
    fn set_to(self, value: &str) -> String {
        match value {
            "true" => format!("-XX:+{}", self.name),
            "false" => format!("-XX:-{}", self.name),
            number => format!("-XX:{}={number}", self.name),
        }
    }
}

const fn flag(name: &'static str, kind: &'static str, other: &'static str) -> Flag {
    Flag { name, kind, other }
}

const FLAGS: [Flag; 12] = [
    flag("UseRTMLocking", "product", "true"),
    flag("UseRTMDeopt", "product", "true"),
    flag("RTMRetryCount", "product", "0"),
    flag("UseRTMForStackLocks", "experimental", "true"),
    flag("UseRTMXendForLockBusy", "experimental", "false"),
    flag("RTMSpinLoopCount", "experimental", "32767"),
    flag("RTMAbortRatio", "experimental", "100"),
    flag("RTMAbortThreshold", "experimental", "2147483647"),
    flag("RTMLockingThreshold", "experimental", "0"),
    flag("RTMLockingCalculationDelay", "experimental", "5000"),
    flag("RTMTotalCountIncrRate", "experimental", "1"),
    flag("PrintPreciseRTMLockingStatistics", "diagnostic", "true"),
];

fn names() -> [&'static str; 12] {
    FLAGS.map(|flag| flag.name)
}

/// Each RTM flag has its documented default.
#[jvm_test(
    requires = "vm.rtm & compiler.c2",
    guest = "conform.Flags",
    args = [names()],
    flags = [UNLOCK],
    covers = [names()],
)]
fn have_their_defaults() {}

/// Switching RTM locking on changes no other RTM flag.
#[jvm_test(
    requires = "rtm",
    guest = "conform.Flags",
    args = [names()],
    flags = [UNLOCK, "-XX:+UseRTMLocking"],
    covers = [names()],
)]
fn defaults_hold_with_rtm_locking() {}

/// With RTM locking, each flag takes another value, up to the ends of its range.
#[jvm_test(
    requires = "rtm",
    guest = "conform.Flags",
    args = [names()],
    flags = [UNLOCK, FLAGS.map(|flag| flag.set_to(flag.other))],
    // Only one of its values allows `UseRTMForStackLocks`.
    assumes = [Unset("LockingMode")],
    covers = [names()],
)]
fn take_other_values() {}

/// An experimental or diagnostic flag is refused until it is unlocked, and the JVM says how.
#[jvm_test(
    requires = "vm.rtm & compiler.c2",
    flags = [LOCK, flag.set_to(flag.other)],
    each(flag = FLAGS.into_iter().filter(|flag| flag.kind != "product")),
    exit = 1,
)]
fn needs_unlocking(jvm: Jvm, flag: Flag) -> Outcome {
    check_contains!(
        jvm.run()?.jvm_output(),
        format!("'{}' is {} and must be enabled via", flag.name, flag.kind)
    );
    Ok(())
}

/// The product flags need no unlocking.
#[jvm_test(
    requires = "vm.rtm",
    guest = "conform.Flags",
    args = ["RTMRetryCount"],
    flags = [LOCK, "-XX:-UseRTMLocking", "-XX:-UseRTMDeopt", "-XX:RTMRetryCount=9"],
    covers = ["UseRTMLocking", "UseRTMDeopt", "RTMRetryCount"],
)]
fn product_flags_need_no_unlocking(jvm: Jvm) -> Outcome {
    check_eq!(jvm.run()?.fact::<u32>("RTMRetryCount")?, 9);
    Ok(())
}

/// From 11 on, a value outside a flag's range stops the JVM.
#[jvm_test(
    requires = "vm.rtm & jdk >= 11",
    flags = [UNLOCK, "-XX:{setting}"],
    each(setting = [
        "RTMRetryCount=-1", "RTMSpinLoopCount=-1", "RTMAbortThreshold=-1", "RTMLockingThreshold=-1",
        "RTMAbortRatio=-1", "RTMAbortRatio=101", "RTMTotalCountIncrRate=0",
    ]),
    exit = 1,
    covers = [setting.split('=').next()],
)]
fn out_of_range_is_refused(jvm: Jvm, setting: &'static str) -> Outcome {
    check_contains!(jvm.run()?.jvm_output(), format!("{setting} is outside the allowed range"));
    Ok(())
}

/// On 8, an abort ratio that is no percentage is reset to 50 with a warning.
#[jvm_test(
    requires = "rtm & jdk == 8",
    guest = "conform.Flags",
    args = ["RTMAbortRatio"],
    flags = [UNLOCK, "-XX:+UseRTMLocking", "-XX:RTMAbortRatio={percent}"],
    each(percent = [-1, 101]),
    covers = ["RTMAbortRatio"],
)]
fn bad_ratio_is_reset_on_8(jvm: Jvm, percent: i32) -> Outcome {
    let run = jvm.run()?;
    check_eq!(run.fact::<i32>("RTMAbortRatio")?, 50, "the ratio after asking for {percent}");
    check_contains!(run.jvm_output(), "RTMAbortRatio must be in the range 0 to 100");
    Ok(())
}

/// With RTM locking, a rate that is no power of two is reset to 64 with a warning.
#[jvm_test(
    requires = "rtm",
    guest = "conform.Flags",
    args = ["RTMTotalCountIncrRate"],
    flags = [UNLOCK, "-XX:+UseRTMLocking", "-XX:RTMTotalCountIncrRate=48"],
    covers = ["RTMTotalCountIncrRate"],
)]
fn odd_rate_is_reset(jvm: Jvm) -> Outcome {
    let run = jvm.run()?;
    check_eq!(run.fact::<u32>("RTMTotalCountIncrRate")?, 64);
    check_contains!(run.jvm_output(), "must be a power of 2");
    Ok(())
}
