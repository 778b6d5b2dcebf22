//! The RTM flags' defaults, from the `java` manual and from the flags' declarations in HotSpot.

use jvm_conform_case::prelude::*;

pub const UNLOCK: [&str; 2] =
    ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"];

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub name: &'static str,
    pub default: &'static str,
}

impl Parameter for Flag {
    fn label(self) -> String {
        self.name.to_owned()
    }

    fn configure(self, setup: &mut Setup) {
        setup.covers.push(self.name.to_owned());
    }
}

const fn flag(name: &'static str, default: &'static str) -> Flag {
    Flag { name, default }
}

pub const FLAGS: [Flag; 12] = [
    flag("UseRTMLocking", "false"),
    flag("UseRTMDeopt", "false"),
    flag("RTMRetryCount", "5"),
    flag("UseRTMForStackLocks", "false"),
    flag("UseRTMXendForLockBusy", "true"),
    flag("RTMSpinLoopCount", "100"),
    flag("RTMAbortRatio", "50"),
    flag("RTMAbortThreshold", "1000"),
    flag("RTMLockingThreshold", "10000"),
    flag("RTMLockingCalculationDelay", "0"),
    flag("RTMTotalCountIncrRate", "64"),
    flag("PrintPreciseRTMLockingStatistics", "false"),
];

/// Each RTM flag has its documented default.
#[jvm_test(
    requires = "vm.rtm & compiler.c2",
    guest = "conform.Flags",
    args = [flag.name],
    flags = [UNLOCK],
    each(flag = FLAGS),
)]
fn has_its_default(jvm: Jvm, flag: Flag) -> Outcome {
    check_eq!(jvm.run()?.fact::<String>(flag.name)?, flag.default);
    Ok(())
}
