//! The notifications of `GarbageCollectorMXBean`.

use super::{Collection, Durations, GcInfo, counted_by, cycles};
use crate::log::{self, Cycle, Log, Pause};
use crate::row_struct;
use crate::workload::{self, Gc, Rules, rows};
use jvm_conform_case::prelude::*;
use std::collections::BTreeSet;

row_struct! {
    struct Notification {
        /// The bean that the listener was added to.
        sender: String,
        kind: String,
        source: String,
        sequence: u64,
        name: String,
        action: String,
        cause: String,
        info: GcInfo,
    }
}

impl Notification {
    fn judge(&self, rules: &mut Rules, logged: &Collection) {
        let Self { sender, .. } = self;
        rules.check("senders", || {
            check_eq!(self.kind, "com.sun.management.gc.notification");
            check_eq!(&self.name, sender, "the collector's name");
            check_eq!(self.source, format!("java.lang:type=GarbageCollector,name={sender}"));
            Ok(())
        });
        rules.check("causes", || {
            let Some(cause) = &logged.cause else { return Ok(()) };
            check_eq!(&self.cause, cause, "the cause of {}", logged.title);
            Ok(())
        });
        rules.check("actions", || {
            let action = match logged.kind {
                Some(Pause::Young | Pause::Mixed) => "end of minor GC",
                Some(Pause::Full) => "end of major GC",
                _ => return Ok(()),
            };
            check_eq!(self.action, action, "the action of {}", logged.title);
            Ok(())
        });
    }
}

fn check_notifications(run: &Run, log: &Log, gc: Gc) -> Outcome {
    let notifications: Vec<Notification> = rows(run, "notification")?;
    let (mut rules, mut durations) = (Rules::default(), Durations::default());
    for bean in run.facts::<String>("bean")? {
        let sent: Vec<_> = notifications.iter().filter(|it| it.sender == bean).collect();
        let logged = counted_by(&bean, log)?;
        rules.check("counts", || {
            check_eq!(sent.len(), logged.len(), "the number of notifications from {bean}");
            Ok(())
        });
        rules.check("order", || {
            let follows = |a: &&Notification, b: &&Notification| {
                a.sequence < b.sequence && a.info.end <= b.info.start
            };
            check!(sent.is_sorted_by(follows), "{bean} sent {sent:?}");
            Ok(())
        });
        for (index, (notification, logged)) in sent.into_iter().zip(&logged).enumerate() {
            notification.judge(&mut rules, logged);
            notification.info.judge(&mut rules, gc, index + 1, logged);
            durations.add(notification.info.duration as f64, logged);
        }
    }
    rules.check("durations", || durations.agree());
    rules.verdict("the notifications")
}

/// Each bean sends one notification for each collection of its kind in the log, in order, with
/// that collection's number, cause and sizes, and about its duration.
#[jvm_test(
    guest = "witnesses.Notifications",
    on_load = workload::serve_force,
    each(gc = Gc::ALL),
    covers = ["GarbageCollectionNotificationInfo.from", "GcInfo.getMemoryUsageAfterGc"],
)]
fn each_collection_is_notified(jvm: Jvm, gc: Gc) -> Outcome {
    let (run, log) = gc.watch(&jvm)?;
    if gc == Gc::G1 {
        let notifications: Vec<Notification> = rows(&run, "notification")?;
        let told = notifications.iter().map(|it| format!("{} ({})", it.action, it.cause));
        jvm.observe("actions and causes", format!("{:?}", told.collect::<BTreeSet<_>>()));
    }
    check_notifications(&run, &log, gc)
}

/// Generational ZGC notifies a minor cycle and its pauses from other beans than a major one.
#[jvm_test(
    guest = "witnesses.Notifications",
    args = ["Young", "Full"],
    each(gc = [GenerationalZ]),
    covers = ["GarbageCollectionNotificationInfo.from"],
)]
fn minor_cycles_have_their_own_beans(jvm: Jvm, gc: Gc) -> Outcome {
    // With no interval set, only a full heap starts a cycle.
    let run = gc.prepare(&jvm).flags(["-Xmx48m", "-XX:+ZCollectionIntervalOnly"]).run()?;
    let log = log::read(&run)?;
    check!(!cycles(&log, Cycle::Minor).is_empty(), "the log has no minor cycle: {log:?}");
    check_notifications(&run, &log, gc)
}
