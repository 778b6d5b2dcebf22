//! Forcing a thread's current method to return.

use crate::{Jvmti, Nullable, Result};

macro_rules! primitive_returns {
    ($($ty:ty: $method:ident $function:ident;)*) => {
        impl Jvmti {$(
            #[doc = concat!("`", stringify!($function), "`: has the top frame return `value`.")]
            pub fn $method<'a>(self, thread: impl Nullable<'a>, value: $ty) -> Result<()> {
                // SAFETY: the reference is null or valid, and the JVM checks the result type.
                unsafe { self.raw.$function(thread.or_null(), value) }
            }
        )*}
    };
}

primitive_returns! {
    i32: force_early_return_int ForceEarlyReturnInt;
    i64: force_early_return_long ForceEarlyReturnLong;
    f32: force_early_return_float ForceEarlyReturnFloat;
    f64: force_early_return_double ForceEarlyReturnDouble;
}

impl Jvmti {
    /// `ForceEarlyReturnObject`: has the top frame return an object, or null for `None`.
    pub fn force_early_return_object<'a, 'b>(
        self,
        thread: impl Nullable<'a>,
        value: impl Nullable<'b>,
    ) -> Result<()> {
        // SAFETY: the references are null or valid, and the JVM checks the result type.
        unsafe { self.raw.ForceEarlyReturnObject(thread.or_null(), value.or_null()) }
    }

    /// `ForceEarlyReturnVoid`: has the top frame of a `void` method return.
    pub fn force_early_return_void<'a>(self, thread: impl Nullable<'a>) -> Result<()> {
        // SAFETY: the reference is null or valid, and the JVM checks the result type.
        unsafe { self.raw.ForceEarlyReturnVoid(thread.or_null()) }
    }
}
