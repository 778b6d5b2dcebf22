//! The notifications of `GarbageCollectorMXBean`.

use super::{Collection, Durations, GcInfo, counted_by};
use crate::log::{Log, Pause};
use crate::workload::{Gc, Rules, row_struct, rows};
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

/// Each bean sent one notification for each collection of its kind in the log, in order.
pub(super) fn judge(run: &Run, log: &Log, gc: Gc) -> Outcome<Rules> {
    let notifications: Vec<Notification> = rows(run, "notification")?;
    let (mut rules, mut durations) = (Rules::default(), Durations::default());
    for bean in rows::<String>(run, "bean 0")? {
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
    Ok(rules)
}

/// The pairs of action and cause that occur.
pub(super) fn vocabulary(run: &Run) -> Outcome<BTreeSet<String>> {
    let notifications: Vec<Notification> = rows(run, "notification")?;
    Ok(notifications.iter().map(|it| format!("{} ({})", it.action, it.cause)).collect())
}
