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

/// Any word but 0 stands for a callback that returns at once, which aborts an iteration.
macro_rules! callbacks {
    ($($ty:ty = ($($parameter:ty),*) $(-> $result:ty)?;)*) => {$(
        impl FromWord for $ty {
            fn from_word(word: usize) -> Self {
                extern "C" fn callback($(_: $parameter),*) $(-> $result)? {
                    Default::default()
                }
                (word != 0).then_some(callback)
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
