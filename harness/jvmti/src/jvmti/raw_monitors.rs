//! Raw monitors.

use crate::sys::jrawMonitorID;
use crate::{Error, Jvmti, Result, modified_utf8, output};

/// A `jrawMonitorID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawMonitor(usize);

impl RawMonitor {
    /// An id of no monitor, for cases that check errors.
    pub const NULL: Self = Self(0);

    /// An identifier that names no monitor, but memory that a JVM can read to find that out.
    pub fn counterfeit() -> Self {
        static ZEROS: [u64; 128] = [0; 128];
        Self(ZEROS.as_ptr() as usize)
    }

    /// The id as the raw functions take it.
    pub fn raw(self) -> jrawMonitorID {
        self.0 as jrawMonitorID
    }
}

impl Jvmti {
    /// `CreateRawMonitor`: a new monitor that nobody owns. Its name need not be unique.
    pub fn create_raw_monitor(self, name: &str) -> Result<RawMonitor> {
        let name = modified_utf8(name);
        // SAFETY: the name is a C string, and `output` provides the place for the result.
        let id = output(|id: &mut jrawMonitorID| unsafe {
            self.raw.CreateRawMonitor(name.as_ptr(), id)
        })?;
        match id.is_null() {
            true => Err(Error::Malformed("null where a raw monitor was due".into())),
            false => Ok(RawMonitor(id as usize)),
        }
    }

    /// # Safety
    ///
    /// If this succeeds, no thread uses the monitor afterwards.
    pub unsafe fn destroy_raw_monitor(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.raw.DestroyRawMonitor(monitor.raw()) }
    }

    /// `RawMonitorEnter`: blocks until this thread owns the monitor, which it may enter repeatedly.
    pub fn raw_monitor_enter(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorEnter(monitor.raw()) }
    }

    /// `RawMonitorExit`: undoes one entry.
    pub fn raw_monitor_exit(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorExit(monitor.raw()) }
    }

    /// `RawMonitorWait`: releases the monitor until a notification, an interrupt or the timeout.
    pub fn raw_monitor_wait(self, monitor: RawMonitor, millis: i64) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorWait(monitor.raw(), millis) }
    }

    /// `RawMonitorNotify`: wakes one waiting thread.
    pub fn raw_monitor_notify(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorNotify(monitor.raw()) }
    }

    /// `RawMonitorNotifyAll`: wakes all waiting threads.
    pub fn raw_monitor_notify_all(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorNotifyAll(monitor.raw()) }
    }
}
