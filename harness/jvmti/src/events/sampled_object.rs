//! A cheaper form of the `SampledObjectAlloc` event.

use super::dispatch::{Sealed, dispatch};
use super::{Event, EventKind, SampledObjectAlloc};
use crate::Object;
use crate::sys::{JNIEnv, jclass, jlong, jobject, jthread, jvmtiEnv};
use std::ffi::c_void;

/// [`SampledObjectAlloc`] with only the object. It costs less, and can also be read while a
/// thread attaches, where HotSpot passes null for the thread.
#[derive(Debug, PartialEq)]
pub struct SampledObject(pub Object);

impl Sealed for SampledObject {}

impl Event for SampledObject {
    const KIND: EventKind = SampledObjectAlloc::KIND;
    const CALLBACK: *const c_void = callback as *const c_void;
}

unsafe extern "C" fn callback(
    env: *mut jvmtiEnv,
    _: *mut JNIEnv,
    _: jthread,
    object: jobject,
    _: jclass,
    _: jlong,
) {
    dispatch(env, |_| {
        // SAFETY: the reference is valid while the callback runs.
        Object::present(unsafe { Object::from_borrowed(object) }?).map(SampledObject)
    });
}
