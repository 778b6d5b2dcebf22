//! Gives a machine word the type that a parameter has, so that one table can call every function.

use jvm_conform_case::agent::sys::*;

pub trait FromWord {
    fn from_word(word: usize) -> Self;
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl FromWord for $ty {
            fn from_word(word: usize) -> Self {
                word as Self
            }
        }
    )*};
}

numbers!(u8, i32, i64, f32, f64);

impl<T> FromWord for *const T {
    fn from_word(word: usize) -> Self {
        word as Self
    }
}

impl<T> FromWord for *mut T {
    fn from_word(word: usize) -> Self {
        word as Self
    }
}

/// Stands for a callback that lets an iteration continue.
pub const GOING_ON: usize = usize::MAX;

/// Any other word but 0 stands for a callback that aborts an iteration.
macro_rules! callbacks {
    ($($ty:ty = ($($parameter:ty),*) $(-> $result:ty)?;)*) => {$(
        impl FromWord for $ty {
            fn from_word(word: usize) -> Self {
                extern "C" fn callback<const GOES_ON: bool>($(_: $parameter),*) $(-> $result)? {
                    $(<$result>::from(GOES_ON))?
                }
                match word {
                    0 => None,
                    GOING_ON => Some(callback::<true>),
                    _ => Some(callback::<false>),
                }
            }
        }
    )*};
}

type Data = *mut std::ffi::c_void;

callbacks! {
    jvmtiStartFunction = (*mut jvmtiEnv, *mut JNIEnv, Data);
    jvmtiHeapObjectCallback = (jlong, jlong, *mut jlong, Data) -> jint;
    jvmtiHeapRootCallback = (jint, jlong, jlong, *mut jlong, Data) -> jint;
    jvmtiObjectReferenceCallback = (jint, jlong, jlong, *mut jlong, jlong, jint, Data) -> jint;
    jvmtiStackReferenceCallback =
        (jint, jlong, jlong, *mut jlong, jlong, jint, jmethodID, jint, Data) -> jint;
}
