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
    /// Only objects with a tag.
    pub const TAGGED: Self = Self(1);
    /// Only objects without a tag.
    pub const UNTAGGED: Self = Self(2);
    /// All objects.
    pub const EITHER: Self = Self(3);
}

/// What a callback answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IterationControl {
    /// End the walk.
    Abort = 0,
    /// Go on, also along this object's references.
    Continue = 1,
    /// Go on, but not along this object's references.
    Ignore = 2,
}

bitflags::bitflags! {
    /// The callbacks that `IterateOverReachableObjects` is given. The others are null.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LegacyHeapCallbacks: u8 {
        /// For roots that are not on a stack.
        const ROOT = 1;
        /// For roots on the stacks of threads.
        const STACK = 2;
        /// For references between objects.
        const REFERENCE = 4;
    }
}

/// One callback. It is about one object: for a reference, the one referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyHeapReport {
    /// The object's tag, or 0 for none. A visitor may change it.
    pub tag: i64,
    /// The tag of the object's class, or 0 for none.
    pub class_tag: i64,
    /// The object's size in bytes.
    pub size: i64,
    /// What only this kind of callback is told.
    pub detail: LegacyHeapDetail,
}

/// Which callback of a JVMTI 1.0 walk was called, and its own arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegacyHeapDetail {
    /// An object that a walk over the heap or over a class's instances met.
    Object,
    /// A root that is not on a thread's stack.
    Root {
        /// What holds the object.
        kind: HeapRootKind,
    },
    /// A root on a thread's stack.
    Stack {
        /// A local variable, or a local reference of JNI.
        kind: HeapRootKind,
        /// The thread's tag, or 0 for none.
        thread_tag: i64,
        /// The frame's place in the stack, where 0 is the top.
        depth: i32,
        /// The method that the frame runs.
        method: MethodId,
        /// The variable's index among the frame's locals.
        slot: i32,
    },
    /// A reference from another object.
    Reference {
        /// How the referrer refers to the object.
        kind: ObjectReferenceKind,
        /// The referrer's tag, or 0 for none.
        referrer_tag: i64,
        /// The index of the field, the array element or the constant, and else -1.
        index: i32,
    },
}

/// An enumeration whose constants count from 1.
macro_rules! kinds {
    ($(#[$doc:meta])* $name:ident: $($variant:ident),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {$(
            #[doc = concat!("The counterpart of [`HeapReferenceKind::", stringify!($variant),
                "`](crate::HeapReferenceKind::", stringify!($variant), ").")]
            $variant
        ),*}

        impl $name {
            fn from_raw(raw: jint) -> Result<Self> {
                let known = (1..).zip([$(Self::$variant),*]).find(|(number, _)| *number == raw);
                let unknown = || Error::Malformed(format!("the {} {raw}", stringify!($name)));
                known.map(|(_, kind)| kind).ok_or_else(unknown)
            }
        }
    };
}

kinds!(
    /// A `jvmtiHeapRootKind`: what makes an object a root.
    HeapRootKind: JniGlobal, SystemClass, Monitor, StackLocal, JniLocal, Thread, Other
);
kinds!(
    /// A `jvmtiObjectReferenceKind`: how one object refers to another.
    ObjectReferenceKind: Class, Field, ArrayElement, ClassLoader, Signers, ProtectionDomain,
    Interface, StaticField, ConstantPool
);

/// `visit` gets each callback, perhaps on another thread, and cannot use JNI. If it changes the
/// report's `tag`, that is handed back to the JVM.
impl Jvmti {
    /// `IterateOverObjectsReachableFromObject`: reports each reference that can be reached from it.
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

    /// `IterateOverReachableObjects`: reports the roots, and the references that they lead to.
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

    /// `IterateOverHeap`: reports the objects in the heap, whether reachable or not.
    pub fn iterate_over_heap(
        self,
        filter: HeapObjectFilter,
        mut visit: impl FnMut(&mut LegacyHeapReport) -> IterationControl + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the callback expects this visitor.
        unsafe { self.raw.IterateOverHeap(filter.0, Some(on_object), visitor.as_user_data()) }
    }

    /// `IterateOverInstancesOfClass`: reports the instances of a class and of its subclasses.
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
