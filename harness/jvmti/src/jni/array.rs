//! Java arrays.

use crate::{Error, Jni, Object, Result};
use std::time::Duration;

/// An element type of Java's primitive arrays. `u8` stands for `byte`.
pub trait Primitive: Sized {
    /// Creates a Java array with a copy of the elements.
    fn new_array(elements: &[Self]) -> Result<Object>;
    /// Copies the elements out. An object of another type is a usage error.
    fn read_array(array: &Object) -> Result<Vec<Self>>;
}

macro_rules! primitives {
    ($($ty:ty: $class:literal, $new:ident, $get:ident, $set:ident;)*) => {$(
        impl Primitive for $ty {
            fn new_array(elements: &[Self]) -> Result<Object> {
                let env = Jni::current()?;
                let length = i32::try_from(elements.len())
                    .map_err(|_| Error::Usage("too many elements for an array".into()))?;
                // SAFETY: the new array has the type and the length of the slice.
                unsafe {
                    let array = env.returned(jni!(env, $new, length))?;
                    jni!(env, $set, array.raw(), 0, length, elements.as_ptr().cast());
                    env.check().map(|()| array)
                }
            }

            fn read_array(array: &Object) -> Result<Vec<Self>> {
                let env = Jni::current()?;
                array.expect_instance_of($class)?;
                // SAFETY: the array has this element type, and the buffer has its length.
                unsafe {
                    let length = jni!(env, GetArrayLength, array.raw());
                    let mut elements = vec![0; length as usize];
                    jni!(env, $get, array.raw(), 0, length, Vec::<Self>::as_mut_ptr(&mut elements).cast());
                    env.check().map(|()| elements)
                }
            }
        }
    )*};
}

primitives! {
    u8: "[B", NewByteArray, GetByteArrayRegion, SetByteArrayRegion;
    i32: "[I", NewIntArray, GetIntArrayRegion, SetIntArrayRegion;
    i64: "[J", NewLongArray, GetLongArrayRegion, SetLongArrayRegion;
}

impl Object {
    /// Stays in a JNI critical region on this array of bytes.
    pub fn hold_critical(&self, time: Duration) -> Result<()> {
        let env = Jni::current()?;
        self.expect_instance_of("[B")?;
        // SAFETY: this is a primitive array, and the region has no call into the JVM.
        unsafe {
            let elements = jni!(env, GetPrimitiveArrayCritical, self.raw(), std::ptr::null_mut());
            if !elements.is_null() {
                std::thread::sleep(time);
                jni!(env, ReleasePrimitiveArrayCritical, self.raw(), elements, jni_sys::JNI_ABORT);
            }
        }
        env.check()
    }

    /// The elements of an array of references.
    pub fn elements(&self) -> Result<Vec<Option<Object>>> {
        let env = Jni::current()?;
        self.expect_instance_of("[Ljava/lang/Object;")?;
        // SAFETY: this is an array of references, and each index is within it.
        unsafe {
            (0..jni!(env, GetArrayLength, self.raw()))
                .map(|index| Self::take_local(jni!(env, GetObjectArrayElement, self.raw(), index)))
                .collect()
        }
    }
}
