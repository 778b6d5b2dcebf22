//! Breakpoints and watched fields.

use crate::{Jvmti, MethodId, Result};

impl Jvmti {
    pub fn set_breakpoint(self, method: MethodId, location: i64) -> Result<()> {
        // SAFETY: the JVM checks both arguments.
        unsafe { self.raw.SetBreakpoint(method.raw(), location) }
    }

    pub fn clear_breakpoint(self, method: MethodId, location: i64) -> Result<()> {
        // SAFETY: the JVM checks both arguments.
        unsafe { self.raw.ClearBreakpoint(method.raw(), location) }
    }
}
