//! The allocation events of an environment that supports value objects.

use super::dispatch::{Sealed, dispatch};
use super::{Event, EventKind, SampledObjectAlloc, VMObjectAlloc};
use crate::sys::{JNIEnv, jclass, jlong, jobject, jthread, jvmtiEnv};
use crate::{Class, Object, Thread};
use std::ffi::c_void;
use std::marker::PhantomData;

/// [`VMObjectAlloc`] or [`SampledObjectAlloc`] for an environment with `can_support_value_objects`,
/// which also hears of objects without identity.
#[derive(Debug, PartialEq)]
pub struct WithValueObjects<E> {
    /// The thread that allocated the object.
    pub thread: Thread,
    /// `None` for a value object.
    pub object: Option<Object>,
    /// The class of the allocated object.
    pub class: Class,
    /// The object's size in bytes.
    pub size: i64,
    event: PhantomData<E>,
}

impl<E> Sealed for WithValueObjects<E> {}

impl Event for WithValueObjects<VMObjectAlloc> {
    const KIND: EventKind = VMObjectAlloc::KIND;
    const CALLBACK: *const c_void = callback::<VMObjectAlloc> as *const c_void;
}

impl Event for WithValueObjects<SampledObjectAlloc> {
    const KIND: EventKind = SampledObjectAlloc::KIND;
    const CALLBACK: *const c_void = callback::<SampledObjectAlloc> as *const c_void;
}

unsafe extern "C" fn callback<E>(
    env: *mut jvmtiEnv,
    _: *mut JNIEnv,
    thread: jthread,
    object: jobject,
    class: jclass,
    size: jlong,
) where
    WithValueObjects<E>: Event,
{
    // SAFETY: the references are null or valid while the callback runs.
    let read = |reference| unsafe { Object::from_borrowed(reference) };
    dispatch(env, |_| {
        let (thread, class) = (Object::present(read(thread)?)?, Object::present(read(class)?)?);
        Ok(WithValueObjects::<E> { thread, object: read(object)?, class, size, event: PhantomData })
    });
}
