//! The ways to reach the beans: through the MBean server, and as a listener.

use crate::provoke;
use crate::workload::rows;
use jvm_conform_case::prelude::*;

/// The platform's MBean server has each collector and pool under its documented name, and their
/// open data converts back to what the beans themselves give.
#[jvm_test(
    requires = "vm.hotspot & gc.g1",
    guest = "beans.ThroughServer",
    flags = ["-XX:+UseG1GC", provoke::HEAP, "-XX:-ExplicitGCInvokesConcurrent"],
    covers = ["GcInfo.from", "MemoryUsage.from"],
)]
fn server_gives_the_same_values(jvm: Jvm) -> Outcome {
    let run = provoke::lightly_compiling(&jvm).run()?;
    for attribute in ["count", "info", "type", "usage"] {
        let values: Vec<(String, (String, String))> = rows(&run, attribute)?;
        let is_telling = values.iter().any(|(_, (direct, _))| direct != "none" && direct != "0");
        check!(is_telling, "no bean has a {attribute}");
        for (name, (direct, served)) in values {
            check_eq!(served, direct, "the served {attribute} of {name}");
        }
    }
    Ok(())
}

/// A listener hears of exactly those collections that happen while it is registered, also when
/// the bean had no listener in between. One that is not registered cannot be removed.
#[jvm_test(
    requires = "vm.hotspot & gc.serial",
    guest = "beans.Listeners",
    flags = ["-XX:+UseSerialGC", provoke::HEAP, "-Xint"],
    covers = [
        "NotificationEmitter.addNotificationListener",
        "NotificationEmitter.removeNotificationListener",
    ],
)]
fn listeners_come_and_go(jvm: Jvm) -> Outcome {
    jvm.snapshot(jvm.run()?.fact_table(["first", "second", "removed twice"]))
}
