//! The C callbacks of a heap walk, which lead to one closure.

use super::{
    HeapCallbacks, HeapDetail, HeapReferenceKind, HeapReferrer, HeapReport, HeapRootFrame,
    HeapVisit,
};
use crate::sys::*;
use crate::{Error, MethodId, Result, Value, journal, without_jni};
use std::ffi::c_void;

/// The closure behind a walk's `user_data`.
pub(crate) struct Visitor<'a, Report, Answer>(&'a mut (dyn FnMut(&mut Report) -> Answer + Send));

impl<'a, Report, Answer> Visitor<'a, Report, Answer> {
    pub(crate) fn new(visit: &'a mut (dyn FnMut(&mut Report) -> Answer + Send)) -> Self {
        Self(visit)
    }

    pub(crate) fn as_user_data(&mut self) -> *const c_void {
        std::ptr::from_mut(self).cast_const().cast()
    }

    /// Shows the closure the report that `read` makes. After a failure, which is recorded, the
    /// result is `None`.
    ///
    /// # Safety
    ///
    /// `user_data` comes from a visitor of this type whose walk is running.
    pub(crate) unsafe fn visit(
        user_data: *mut c_void,
        read: impl FnOnce() -> Result<Report>,
    ) -> Option<(Report, Answer)> {
        without_jni(|| {
            journal::guard("a heap callback", || {
                // SAFETY: the caller's promise, and a walk runs one callback at a time.
                let visitor = unsafe { user_data.cast::<Self>().as_mut() };
                let visitor = visitor.ok_or_else(|| Error::Malformed("no user data".into()))?;
                let mut report = read()?;
                let answer = (visitor.0)(&mut report);
                Ok::<_, Error>((report, answer))
            })
        })
    }
}

pub(super) fn table(wanted: HeapCallbacks) -> jvmtiHeapCallbacks {
    macro_rules! address {
        ($function:ident as $signature:ty) => {{
            let callback: $signature = Some($function);
            callback.map_or(std::ptr::null(), |function| function as *const c_void)
        }};
    }
    let callbacks = [
        (HeapCallbacks::OBJECT, address!(on_object as jvmtiHeapIterationCallback)),
        (HeapCallbacks::REFERENCE, address!(on_reference as jvmtiHeapReferenceCallback)),
        (HeapCallbacks::FIELD, address!(on_field as jvmtiPrimitiveFieldCallback)),
        (HeapCallbacks::ARRAY, address!(on_array as jvmtiArrayPrimitiveValueCallback)),
        (HeapCallbacks::STRING, address!(on_string as jvmtiStringPrimitiveValueCallback)),
    ];
    std::array::from_fn(|index| match callbacks.get(index) {
        Some(&(flag, callback)) if wanted.contains(flag) => callback,
        _ => std::ptr::null(),
    })
}

/// The arguments that all callbacks have.
struct Subject {
    class_tag: jlong,
    size: Option<jlong>,
    tag: *mut jlong,
    user_data: *mut c_void,
}

impl Subject {
    /// # Safety
    ///
    /// The pointers are those of the running callback; `referrer_tag` may be null.
    unsafe fn deliver(
        self,
        referrer_tag: *mut jlong,
        detail: impl FnOnce() -> Result<HeapDetail>,
    ) -> jint {
        let Self { class_tag, size, tag, user_data } = self;
        // SAFETY: the caller's promise.
        unsafe {
            let read = || Ok(HeapReport { tag: *tag, class_tag, size, detail: detail()? });
            let Some((report, answer)) = Visitor::<_, HeapVisit>::visit(user_data, read) else {
                return HeapVisit::ABORT.bits();
            };
            *tag = report.tag;
            if let HeapDetail::Reference { referrer: HeapReferrer::Object { tag, .. }, .. } =
                report.detail
                && let Some(place) = referrer_tag.as_mut()
            {
                *place = tag;
            }
            answer.bits()
        }
    }
}

const NO_REFERRER: *mut jlong = std::ptr::null_mut();

unsafe extern "C" fn on_object(
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    length: jint,
    user_data: *mut c_void,
) -> jint {
    let subject = Subject { class_tag, size: Some(size), tag, user_data };
    // SAFETY: these are the arguments that the JVM passed.
    unsafe { subject.deliver(NO_REFERRER, || Ok(HeapDetail::Object { length })) }
}

unsafe extern "C" fn on_reference(
    kind: jint,
    info: *const c_void,
    class_tag: jlong,
    referrer_class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    referrer_tag: *mut jlong,
    length: jint,
    user_data: *mut c_void,
) -> jint {
    let subject = Subject { class_tag, size: Some(size), tag, user_data };
    // SAFETY: these are the arguments that the JVM passed.
    unsafe {
        subject.deliver(referrer_tag, || {
            let class_tag = referrer_class_tag;
            let referrer = match referrer_tag {
                NO_REFERRER => HeapReferrer::Root { class_tag },
                same if same == tag => HeapReferrer::Itself { class_tag },
                other => HeapReferrer::Object { tag: *other, class_tag },
            };
            Ok(HeapDetail::Reference { kind: read_kind(kind, info)?, length, referrer })
        })
    }
}

unsafe extern "C" fn on_field(
    kind: jint,
    info: *const c_void,
    class_tag: jlong,
    tag: *mut jlong,
    value: jvalue,
    value_type: jint,
    user_data: *mut c_void,
) -> jint {
    let subject = Subject { class_tag, size: None, tag, user_data };
    // SAFETY: these are the arguments that the JVM passed, and the type is a primitive one.
    unsafe {
        subject.deliver(NO_REFERRER, || {
            let value = Value::from_raw(primitive_type(value_type)?.0, value)?;
            Ok(HeapDetail::Field { kind: read_kind(kind, info)?, value })
        })
    }
}

unsafe extern "C" fn on_array(
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    length: jint,
    element_type: jint,
    elements: *const c_void,
    user_data: *mut c_void,
) -> jint {
    let subject = Subject { class_tag, size: Some(size), tag, user_data };
    // SAFETY: these are the arguments that the JVM passed.
    unsafe {
        subject.deliver(NO_REFERRER, || {
            let (letter, width) = primitive_type(element_type)?;
            let bytes = copy(elements.cast::<u8>(), i64::from(length) * width)?;
            Ok(HeapDetail::Array { element_type: letter.into(), length, bytes })
        })
    }
}

unsafe extern "C" fn on_string(
    class_tag: jlong,
    size: jlong,
    tag: *mut jlong,
    units: *const u16,
    length: jint,
    user_data: *mut c_void,
) -> jint {
    let subject = Subject { class_tag, size: Some(size), tag, user_data };
    // SAFETY: these are the arguments that the JVM passed.
    unsafe {
        subject
            .deliver(NO_REFERRER, || Ok(HeapDetail::String { units: copy(units, length.into())? }))
    }
}

/// The descriptor letter and the width in bytes of a `jvmtiPrimitiveType`.
fn primitive_type(raw: jint) -> Result<(u8, i64)> {
    match u8::try_from(raw) {
        Ok(letter @ (b'Z' | b'B')) => Ok((letter, 1)),
        Ok(letter @ (b'C' | b'S')) => Ok((letter, 2)),
        Ok(letter @ (b'I' | b'F')) => Ok((letter, 4)),
        Ok(letter @ (b'J' | b'D')) => Ok((letter, 8)),
        _ => Err(Error::Malformed(format!("the primitive type {raw}"))),
    }
}

/// # Safety
///
/// `start` is null or points to `count` elements.
unsafe fn copy<T: Copy>(start: *const T, count: i64) -> Result<Vec<T>> {
    match usize::try_from(count) {
        Ok(0) => Ok(Vec::new()),
        Ok(count) if !start.is_null() => {
            // SAFETY: the caller's promise.
            Ok(unsafe { std::slice::from_raw_parts(start, count) }.to_vec())
        }
        _ => Err(Error::Malformed(format!("no elements, or {count} of them"))),
    }
}

impl From<jvmtiHeapReferenceInfoJniLocal> for HeapRootFrame {
    fn from(info: jvmtiHeapReferenceInfoJniLocal) -> Self {
        let jvmtiHeapReferenceInfoJniLocal { thread_tag, thread_id, depth, method } = info;
        Self { thread_tag, thread_id, depth, method: MethodId::from_raw(method) }
    }
}

/// # Safety
///
/// `info` is null or the `jvmtiHeapReferenceInfo` that came with `kind`.
unsafe fn read_kind(kind: jint, info: *const c_void) -> Result<HeapReferenceKind> {
    use HeapReferenceKind as Kind;
    let has_info = !info.is_null();
    // SAFETY: the caller's promise, and each arm reads the member of the union for its kind.
    Ok(unsafe {
        match (kind, has_info) {
            (JVMTI_HEAP_REFERENCE_CLASS, false) => Kind::Class,
            (JVMTI_HEAP_REFERENCE_FIELD, true) => Kind::Field(*info.cast()),
            (JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, true) => Kind::ArrayElement(*info.cast()),
            (JVMTI_HEAP_REFERENCE_CLASS_LOADER, false) => Kind::ClassLoader,
            (JVMTI_HEAP_REFERENCE_SIGNERS, false) => Kind::Signers,
            (JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, false) => Kind::ProtectionDomain,
            (JVMTI_HEAP_REFERENCE_INTERFACE, false) => Kind::Interface,
            (JVMTI_HEAP_REFERENCE_STATIC_FIELD, true) => Kind::StaticField(*info.cast()),
            (JVMTI_HEAP_REFERENCE_CONSTANT_POOL, true) => Kind::ConstantPool(*info.cast()),
            (JVMTI_HEAP_REFERENCE_SUPERCLASS, false) => Kind::Superclass,
            (JVMTI_HEAP_REFERENCE_JNI_GLOBAL, false) => Kind::JniGlobal,
            (JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, false) => Kind::SystemClass,
            (JVMTI_HEAP_REFERENCE_MONITOR, false) => Kind::Monitor,
            (JVMTI_HEAP_REFERENCE_STACK_LOCAL, true) => {
                let jvmtiHeapReferenceInfoStackLocal { location, slot, .. } = *info.cast();
                // It starts with the fields of the other.
                let frame = (*info.cast::<jvmtiHeapReferenceInfoJniLocal>()).into();
                Kind::StackLocal { frame, location, slot }
            }
            (JVMTI_HEAP_REFERENCE_JNI_LOCAL, true) => {
                Kind::JniLocal { frame: (*info.cast::<jvmtiHeapReferenceInfoJniLocal>()).into() }
            }
            (JVMTI_HEAP_REFERENCE_THREAD, false) => Kind::Thread,
            (JVMTI_HEAP_REFERENCE_OTHER, false) => Kind::Other,
            _ => {
                let with = if has_info { "with" } else { "without" };
                return Err(Error::Malformed(format!("reference kind {kind} {with} information")));
            }
        }
    })
}
