//! Local variables, named by the depth of their frame and their slot in it.

use crate::{Jvmti, Nullable, Object, Result, output};

macro_rules! primitive_locals {
    ($($ty:ty: $get:ident $get_function:ident, $set:ident $set_function:ident;)*) => {
        impl Jvmti {$(
            #[doc = concat!("`", stringify!($get_function), "`: reads a slot of a frame.")]
            pub fn $get<'a>(self, thread: impl Nullable<'a>, depth: i32, slot: i32) -> Result<$ty> {
                // SAFETY: the reference is null or valid, and `output` provides the place for the
                // result.
                output(|value| unsafe {
                    self.raw.$get_function(thread.or_null(), depth, slot, value)
                })
            }

            #[doc = concat!("`", stringify!($set_function), "`: writes a slot of a frame.")]
            pub fn $set<'a>(
                self,
                thread: impl Nullable<'a>,
                depth: i32,
                slot: i32,
                value: $ty,
            ) -> Result<()> {
                // SAFETY: the reference is null or valid, and the JVM checks the slot.
                unsafe { self.raw.$set_function(thread.or_null(), depth, slot, value) }
            }
        )*}
    };
}

primitive_locals! {
    i32: get_local_int GetLocalInt, set_local_int SetLocalInt;
    i64: get_local_long GetLocalLong, set_local_long SetLocalLong;
    f32: get_local_float GetLocalFloat, set_local_float SetLocalFloat;
    f64: get_local_double GetLocalDouble, set_local_double SetLocalDouble;
}

impl Jvmti {
    /// `GetLocalObject`: the reference in a slot of a frame, or `None` for null.
    pub fn get_local_object<'a>(
        self,
        thread: impl Nullable<'a>,
        depth: i32,
        slot: i32,
    ) -> Result<Option<Object>> {
        // SAFETY: the reference is null or valid, and the result null or a fresh local reference.
        unsafe {
            Object::take_local(output(|value| {
                self.raw.GetLocalObject(thread.or_null(), depth, slot, value)
            })?)
        }
    }

    /// `SetLocalObject`: writes a reference to a slot of a frame, or null for `None`.
    pub fn set_local_object<'a, 'b>(
        self,
        thread: impl Nullable<'a>,
        depth: i32,
        slot: i32,
        value: impl Nullable<'b>,
    ) -> Result<()> {
        // SAFETY: the references are null or valid, and the JVM checks the slot.
        unsafe { self.raw.SetLocalObject(thread.or_null(), depth, slot, value.or_null()) }
    }

    /// `GetLocalInstance`: the `this` of the frame at `depth`.
    pub fn get_local_instance<'a>(self, thread: impl Nullable<'a>, depth: i32) -> Result<Object> {
        // SAFETY: the reference is null or valid, and the result a fresh local reference.
        unsafe {
            Object::take_present(output(|value| {
                self.raw.GetLocalInstance(thread.or_null(), depth, value)
            })?)
        }
    }
}
