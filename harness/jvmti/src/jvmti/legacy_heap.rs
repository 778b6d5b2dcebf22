//! The four heap walks of JVMTI 1.0.

use super::arguments::class_or_null;
use super::heap::Visitor;
use crate::sys::{jint, jlong, jmethodID};
use crate::{Error, Jvmti, MethodId, Nullable, Result};
use std::ffi::c_void;

/// A `jvmtiHeapObjectFilter`: the objects that a walk reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapObjectFilter(pub i32);

impl HeapObjectFilter {
    pub const TAGGED: Self = Self(1);
    pub const UNTAGGED: Self = Self(2);
    pub const EITHER: Self = Self(3);
}

/// What a callback answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IterationControl {
    Abort = 0,
    Continue = 1,
    Ignore = 2,
}

bitflags::bitflags! {
    /// The callbacks that `IterateOverReachableObjects` is given. The others are null.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LegacyHeapCallbacks: u8 {
        const ROOT = 1;
        const STACK = 2;
        const REFERENCE = 4;
    }
}

/// One callback. It is about one object: for a reference, the one referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyHeapReport {
    pub tag: i64,
    pub class_tag: i64,
    pub size: i64,
    pub detail: LegacyHeapDetail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegacyHeapDetail {
    Object,
    Root { kind: HeapRootKind },
    Stack { kind: HeapRootKind, thread_tag: i64, depth: i32, method: MethodId, slot: i32 },
    Reference { kind: ObjectReferenceKind, referrer_tag: i64, index: i32 },
}

/// An enumeration whose constants count from 1.
macro_rules! kinds {
    ($name:ident: $($variant:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            fn from_raw(raw: jint) -> Result<Self> {
                let known = (1..).zip([$(Self::$variant),*]).find(|(number, _)| *number == raw);
                let unknown = || Error::Malformed(format!("the {} {raw}", stringify!($name)));
                known.map(|(_, kind)| kind).ok_or_else(unknown)
            }
        }
    };
}

kinds!(HeapRootKind: JniGlobal, SystemClass, Monitor, StackLocal, JniLocal, Thread, Other);
kinds!(
    ObjectReferenceKind: Class, Field, ArrayElement, ClassLoader, Signers, ProtectionDomain,
    Interface, StaticField, ConstantPool
);

/// `visit` gets each callback, perhaps on another thread, and cannot use JNI. If it changes the
/// report's `tag`, that is handed back to the JVM.
impl Jvmti {
    pub fn iterate_over_objects_reachable_from_object<'a>(
        self,
        object: impl Nullable<'a>,
        mut visit: impl FnMut(&mut LegacyHeapReport) -> IterationControl + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the reference is null or valid, and the callback expects this visitor.
        unsafe {
            self.raw.IterateOverObjectsReachableFromObject(
                object.or_null(),
                Some(on_reference),
                visitor.as_user_data(),
            )
        }
    }

    pub fn iterate_over_reachable_objects(
        self,
        callbacks: LegacyHeapCallbacks,
        mut visit: impl FnMut(&mut LegacyHeapReport) -> IterationControl + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the callbacks expect this visitor.
        unsafe {
            self.raw.IterateOverReachableObjects(
                callbacks.contains(LegacyHeapCallbacks::ROOT).then_some(on_root),
                callbacks.contains(LegacyHeapCallbacks::STACK).then_some(on_stack),
                callbacks.contains(LegacyHeapCallbacks::REFERENCE).then_some(on_reference),
                visitor.as_user_data(),
            )
        }
    }

    pub fn iterate_over_heap(
        self,
        filter: HeapObjectFilter,
        mut visit: impl FnMut(&mut LegacyHeapReport) -> IterationControl + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the callback expects this visitor.
        unsafe { self.raw.IterateOverHeap(filter.0, Some(on_object), visitor.as_user_data()) }
    }

    pub fn iterate_over_instances_of_class<'a>(
        self,
        class: impl Nullable<'a>,
        filter: HeapObjectFilter,
        mut visit: impl FnMut(&mut LegacyHeapReport) -> IterationControl + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the reference is null or valid, and the callback expects this visitor.
        unsafe {
            self.raw.IterateOverInstancesOfClass(
                class_or_null(class)?,
                filter.0,
                Some(on_object),
                visitor.as_user_data(),
            )
        }
    }
}

/// # Safety
///
/// The pointers are those of the running callback.
unsafe fn deliver(
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    user_data: *mut c_void,
    detail: impl FnOnce() -> Result<LegacyHeapDetail>,
) -> jint {
    // SAFETY: the caller's promise.
    unsafe {
        let read = || Ok(LegacyHeapReport { tag: *tag, class_tag, size, detail: detail()? });
        let Some((report, answer)) = Visitor::<_, IterationControl>::visit(user_data, read) else {
            return IterationControl::Abort as jint;
        };
        *tag = report.tag;
        answer as jint
    }
}

unsafe extern "C" fn on_object(
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    user_data: *mut c_void,
) -> jint {
    // SAFETY: these are the arguments that the JVM passed.
    unsafe { deliver(class_tag, size, tag, user_data, || Ok(LegacyHeapDetail::Object)) }
}

unsafe extern "C" fn on_root(
    kind: jint,
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    user_data: *mut c_void,
) -> jint {
    let detail = || Ok(LegacyHeapDetail::Root { kind: HeapRootKind::from_raw(kind)? });
    // SAFETY: these are the arguments that the JVM passed.
    unsafe { deliver(class_tag, size, tag, user_data, detail) }
}

unsafe extern "C" fn on_stack(
    kind: jint,
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    thread_tag: jlong,
    depth: jint,
    method: jmethodID,
    slot: jint,
    user_data: *mut c_void,
) -> jint {
    let detail = || {
        let (kind, method) = (HeapRootKind::from_raw(kind)?, MethodId::from_raw(method));
        Ok(LegacyHeapDetail::Stack { kind, thread_tag, depth, method, slot })
    };
    // SAFETY: these are the arguments that the JVM passed.
    unsafe { deliver(class_tag, size, tag, user_data, detail) }
}

unsafe extern "C" fn on_reference(
    kind: jint,
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    referrer_tag: jlong,
    index: jint,
    user_data: *mut c_void,
) -> jint {
    let detail = || {
        let kind = ObjectReferenceKind::from_raw(kind)?;
        Ok(LegacyHeapDetail::Reference { kind, referrer_tag, index })
    };
    // SAFETY: these are the arguments that the JVM passed.
    unsafe { deliver(class_tag, size, tag, user_data, detail) }
}
