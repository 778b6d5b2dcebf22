//! What `-XX:+UseRTMLocking` does in each release: RTM locking came in 8u20, was deprecated in 23,
//! obsolete in 24 and gone in 25.

use crate::flags::UNLOCK;
use jvm_conform_case::prelude::*;

/// A server VM for x86-64 has `UseRTMLocking` from 8u20 to 23, switched off, and not later.
#[jvm_test(
    requires = "vm.hotspot & arch.x86_64 & compiler.c2 & jdk >= 8.0.20",
    guest = "conform.Flags",
    args = ["UseRTMLocking"],
    flags = [UNLOCK],
    variants = [24],
    covers = ["UseRTMLocking"],
)]
fn flag_exists_until_23() {}

/// On a CPU without TSX, the JVM refuses to start with RTM locking and says why.
#[jvm_test(
    requires = "vm.rtm & compiler.c2 & !cpu.rtm",
    flags = ["-XX:+UseRTMLocking"],
    exit = 1,
    covers = ["UseRTMLocking"],
)]
fn refused_without_tsx(jvm: Jvm) -> Outcome {
    if jvm_conform_tsx::client::is_advertised() {
        skip!("this CPU offers RTM, though it aborts every transaction");
    }
    check_contains!(jvm.run()?.jvm_output(), "RTM instructions are not available on this CPU");
    Ok(())
}

/// Switching RTM locking off is accepted on any CPU.
#[jvm_test(
    requires = "vm.rtm",
    guest = "conform.Flags",
    args = ["UseRTMLocking"],
    flags = ["-XX:-UseRTMLocking"],
    covers = ["UseRTMLocking"],
)]
fn may_be_switched_off_anywhere(jvm: Jvm) -> Outcome {
    check_eq!(jvm.run()?.fact::<bool>("UseRTMLocking")?, false);
    Ok(())
}

/// The RTM product flags draw a deprecation warning in 23, and none before.
#[jvm_test(
    requires = "vm.rtm",
    each(flag = ["UseRTMLocking", "UseRTMDeopt", "RTMRetryCount"]),
    flags = [harmless(flag)],
    covers = ["{flag}"],
)]
fn deprecated_in_23(jvm: Jvm, flag: &'static str) -> Outcome {
    let warned =
        jvm.run()?.jvm_output().contains(&format!("Option {flag} was deprecated in version 23"));
    jvm.observe("warned", warned);
    check_eq!(warned, jvm.release() == 23);
    Ok(())
}

/// 24 ignores the RTM product flags with a warning, on any CPU.
#[jvm_test(
    requires = "vm.hotspot & arch.x86_64 & jdk == 24",
    each(flag = ["UseRTMLocking", "UseRTMDeopt", "RTMRetryCount"]),
    flags = [demanding(flag)],
    covers = ["{flag}"],
)]
fn ignored_in_24(jvm: Jvm, flag: &'static str) -> Outcome {
    check_contains!(
        jvm.run()?.jvm_output(),
        format!("Ignoring option {flag}; support was removed in 24")
    );
    Ok(())
}

/// From 25 on, the RTM product flags are unknown and stop the JVM.
#[jvm_test(
    requires = "vm.hotspot & jdk >= 25",
    each(flag = ["UseRTMLocking", "UseRTMDeopt", "RTMRetryCount"]),
    flags = ["-XX:-IgnoreUnrecognizedVMOptions", demanding(flag)],
    exit = 1,
    covers = ["{flag}"],
)]
fn unknown_from_25(jvm: Jvm, flag: &'static str) -> Outcome {
    check_contains!(jvm.run()?.jvm_output(), format!("Unrecognized VM option '{flag}"));
    Ok(())
}

/// A setting of the flag that needs no TSX.
fn harmless(flag: &str) -> String {
    if flag.starts_with("Use") { format!("-XX:-{flag}") } else { format!("-XX:{flag}=3") }
}

/// A setting of the flag that asks for RTM.
fn demanding(flag: &str) -> String {
    harmless(flag).replace(":-", ":+")
}
