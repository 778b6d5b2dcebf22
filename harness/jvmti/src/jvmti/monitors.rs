//! The monitors of Java objects: who owns them and who waits for them.

use super::threads::jni_status;
use crate::{Jni, Jvmti, Nullable, Object, Result, Thread, journal, output};

/// What `GetObjectMonitorUsage` gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MonitorUsage {
    /// `None` if the monitor is free.
    pub owner: Option<Thread>,
    /// How often the owner has entered it without leaving.
    pub entry_count: i32,
    /// The threads that wait to enter it.
    pub waiters: Vec<Thread>,
    /// The threads that wait in `Object.wait` for a notification.
    pub notify_waiters: Vec<Thread>,
}

/// A monitor that a thread owns, and the frame that entered it.
#[derive(Clone, Debug, PartialEq)]
pub struct MonitorStackDepth {
    /// The object that is locked.
    pub monitor: Object,
    /// -1 where the JVM cannot tell.
    pub stack_depth: i32,
}

impl Jvmti {
    /// `GetOwnedMonitorInfo`: the objects that the thread has locked.
    pub fn get_owned_monitor_info<'a>(self, thread: impl Nullable<'a>) -> Result<Vec<Object>> {
        // SAFETY: the result is a fresh array of local references.
        unsafe {
            let (count, monitors) = output(|(count, monitors): &mut (_, _)| {
                self.raw.GetOwnedMonitorInfo(thread.or_null(), count, monitors)
            })?;
            self.take_objects(count, monitors)
        }
    }

    /// `GetOwnedMonitorStackDepthInfo`: the objects that it has locked, each with its frame's
    /// depth.
    pub fn get_owned_monitor_stack_depth_info<'a>(
        self,
        thread: impl Nullable<'a>,
    ) -> Result<Vec<MonitorStackDepth>> {
        // SAFETY: the result is a fresh array that holds local references.
        unsafe {
            let (count, entries) = output(|(count, entries): &mut (_, _)| {
                self.raw.GetOwnedMonitorStackDepthInfo(thread.or_null(), count, entries)
            })?;
            (self.take_array(count, entries)?.iter())
                .map(|entry| {
                    let monitor = Object::take_present(entry.monitor)?;
                    Ok(MonitorStackDepth { monitor, stack_depth: entry.stack_depth })
                })
                .collect()
        }
    }

    /// `GetCurrentContendedMonitor`: the object that the thread is waiting to lock, if any.
    pub fn get_current_contended_monitor<'a>(
        self,
        thread: impl Nullable<'a>,
    ) -> Result<Option<Object>> {
        // SAFETY: the result is null or a fresh local reference.
        unsafe {
            Object::take_local(output(|monitor| {
                self.raw.GetCurrentContendedMonitor(thread.or_null(), monitor)
            })?)
        }
    }

    /// `GetObjectMonitorUsage`: who owns the object's monitor, and who waits for it.
    pub fn get_object_monitor_usage<'a>(self, object: impl Nullable<'a>) -> Result<MonitorUsage> {
        // SAFETY: the result holds a fresh local reference and two fresh arrays of them.
        unsafe {
            let usage = output(|usage| self.raw.GetObjectMonitorUsage(object.or_null(), usage))?;
            Ok(MonitorUsage {
                owner: Object::take_local(usage.owner)?,
                entry_count: usage.entry_count,
                waiters: self.take_objects(usage.waiter_count, usage.waiters)?,
                notify_waiters: self
                    .take_objects(usage.notify_waiter_count, usage.notify_waiters)?,
            })
        }
    }
}

/// One entry of a monitor through JNI, which is exited on drop.
#[must_use]
pub struct EnteredMonitor {
    env: Jni,
    object: Object,
}

impl EnteredMonitor {
    /// Locks the object with JNI's `MonitorEnter`, until the result is dropped.
    pub fn enter(object: &Object) -> Result<Self> {
        let env = Jni::current()?;
        // SAFETY: the reference is valid.
        let status = unsafe { ((**env.pointer()).v1_6.MonitorEnter)(env.pointer(), object.raw()) };
        env.check()?;
        jni_status("MonitorEnter", status).map(|()| Self { env, object: object.clone() })
    }
}

impl Drop for EnteredMonitor {
    fn drop(&mut self) {
        let exit = || {
            self.env.check()?;
            let env = self.env.pointer();
            // SAFETY: the reference is valid, and the check has shown that the environment is.
            let status = unsafe { ((**env).v1_6.MonitorExit)(env, self.object.raw()) };
            self.env.check().and(jni_status("MonitorExit", status))
        };
        if let Err(error) = exit() {
            journal::record_error(error);
        }
    }
}
