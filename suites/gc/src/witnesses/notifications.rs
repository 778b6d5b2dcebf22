//! The notifications of `GarbageCollectorMXBean`.

use super::{Collection, Durations, GcInfo, counted_by};
use crate::log::{Log, Pause};
use crate::workload::{row_struct, rows};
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
    fn judge(&self, findings: &mut Findings, gc: Collector, logged: &Collection) {
        let Self { sender, .. } = self;
        findings.rule("senders", || {
            check_eq!(self.kind, "com.sun.management.gc.notification");
            check_eq!(&self.name, sender, "the collector's name");
            // The order of an object name's keys means nothing.
            let keys = self.source.strip_prefix("java.lang:").unwrap_or_default().split(',');
            let due = ["type=GarbageCollector", &format!("name={sender}")];
            check_eq!(BTreeSet::from_iter(keys), BTreeSet::from(due), "the source {}", self.source);
            Ok(())
        });
        // No specification gives the words of these two.
        if gc.is_of_openj9() {
            return;
        }
        findings.rule("causes", || {
            let Some(cause) = &logged.cause else { return Ok(()) };
            check_eq!(&self.cause, cause, "the cause of {}", logged.title);
            Ok(())
        });
        findings.rule("actions", || {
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

/// Each bean sent one notification for each collection of its kind in the log, in order, from
/// when the guest began to listen.
pub(super) fn judge(run: &Run, log: &Log, gc: Collector) -> Outcome {
    let notifications: Vec<Notification> = rows(run, "notification")?;
    let (mut findings, mut durations) = (Findings::default(), Durations::default());
    for (bean, earlier) in rows::<(String, u64)>(run, "bean 0")? {
        let sent: Vec<_> = notifications.iter().filter(|it| it.sender == bean).collect();
        let logged: Vec<_> = counted_by(&bean, log)?.into_iter().skip(earlier as usize).collect();
        findings.rule("counts", || {
            check_eq!(sent.len(), logged.len(), "the number of notifications from {bean}");
            Ok(())
        });
        findings.rule("order", || {
            let follows = |a: &&Notification, b: &&Notification| {
                a.sequence < b.sequence && a.info.end <= b.info.start
            };
            let order: Vec<_> =
                sent.iter().map(|it| (it.sequence, it.info.start..it.info.end)).collect();
            check!(sent.is_sorted_by(follows), "{bean} sent the numbers and times {order:?}");
            Ok(())
        });
        for (index, (notification, logged)) in sent.into_iter().zip(&logged).enumerate() {
            notification.judge(&mut findings, gc, logged);
            notification.info.judge(&mut findings, gc, earlier as usize + index + 1, logged);
            durations.add(notification.info.duration as f64, logged);
        }
    }
    findings.rule("durations", || durations.agree());
    findings.verdict()
}

/// The pairs of action and cause that occur.
pub(super) fn vocabulary(run: &Run) -> Outcome<BTreeSet<String>> {
    let notifications: Vec<Notification> = rows(run, "notification")?;
    Ok(notifications.iter().map(|it| format!("{} ({})", it.action, it.cause)).collect())
}
