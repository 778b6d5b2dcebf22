//! Raw monitors.

use crate::sys::jrawMonitorID;
use crate::{Error, Jvmti, Result, modified_utf8, output};

/// A `jrawMonitorID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawMonitor(usize);

impl RawMonitor {
    pub const NULL: Self = Self(0);

    /// An identifier that names no monitor, but memory that a JVM can read to find that out.
    pub fn counterfeit() -> Self {
        static ZEROS: [u64; 128] = [0; 128];
        Self(ZEROS.as_ptr() as usize)
    }

    pub fn raw(self) -> jrawMonitorID {
        self.0 as jrawMonitorID
    }
}

impl Jvmti {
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

    pub fn raw_monitor_enter(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorEnter(monitor.raw()) }
    }

    pub fn raw_monitor_exit(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorExit(monitor.raw()) }
    }

    pub fn raw_monitor_wait(self, monitor: RawMonitor, millis: i64) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorWait(monitor.raw(), millis) }
    }

    pub fn raw_monitor_notify(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorNotify(monitor.raw()) }
    }

    pub fn raw_monitor_notify_all(self, monitor: RawMonitor) -> Result<()> {
        // SAFETY: the monitor has not been destroyed, and the JVM checks the rest.
        unsafe { self.raw.RawMonitorNotifyAll(monitor.raw()) }
    }
}
