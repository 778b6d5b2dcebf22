//! Breakpoints and watched fields.

use crate::{FieldId, Jvmti, MethodId, Nullable, Result};

impl Jvmti {
    /// `SetBreakpoint`: asks for a `Breakpoint` event at the instruction at `location`.
    pub fn set_breakpoint(self, method: MethodId, location: i64) -> Result<()> {
        // SAFETY: the JVM checks both arguments.
        unsafe { self.raw.SetBreakpoint(method.raw(), location) }
    }

    /// `ClearBreakpoint`: removes the breakpoint that was set at `location`.
    pub fn clear_breakpoint(self, method: MethodId, location: i64) -> Result<()> {
        // SAFETY: the JVM checks both arguments.
        unsafe { self.raw.ClearBreakpoint(method.raw(), location) }
    }
}

macro_rules! watches {
    ($($method:ident $function:ident;)*) => {
        impl Jvmti {$(
            #[doc = concat!("`", stringify!($function), "`, for a field of `class`.")]
            pub fn $method<'a>(self, class: impl Nullable<'a>, field: FieldId) -> Result<()> {
                let class = self.holder(class, field)?;
                // SAFETY: the field is the class's, or the JVM sees that it cannot be.
                unsafe { self.raw.$function(class, field.raw()) }
            }
        )*}
    };
}

watches! {
    set_field_access_watch SetFieldAccessWatch;
    clear_field_access_watch ClearFieldAccessWatch;
    set_field_modification_watch SetFieldModificationWatch;
    clear_field_modification_watch ClearFieldModificationWatch;
}
