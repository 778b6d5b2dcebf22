//! The 34 events, and how each is read from its callback's arguments.

use super::dispatch::{Sealed, dispatch};
use super::{Event, EventKind};
use crate::sys::*;
use crate::{
    Class, Error, FieldId, Jvmti, MethodId, Object, Result, Thread, Value, boolean, read_text,
    without_jni,
};
use std::ffi::{c_char, c_void};

/// Turns a callback's argument into a field of the event.
trait Argument<Raw>: Sized {
    /// # Safety
    ///
    /// `raw` is what the JVM passed to the callback that is running.
    unsafe fn read(raw: Raw) -> Result<Self>;
}

macro_rules! arguments {
    ($($raw:ident: $from:ty => $to:ty = $read:expr;)*) => {$(
        impl Argument<$from> for $to {
            #[allow(unused_unsafe)]
            unsafe fn read($raw: $from) -> Result<Self> {
                // SAFETY: references and strings are valid while the callback runs.
                unsafe { $read }
            }
        }
    )*};
}

arguments! {
    raw: jobject => Option<Object> = Object::from_borrowed(raw);
    raw: jobject => Object = Object::present(Object::from_borrowed(raw)?);
    raw: jmethodID => MethodId = Ok(MethodId::from_raw(raw));
    raw: jmethodID => Option<MethodId> = Ok((!raw.is_null()).then(|| MethodId::from_raw(raw)));
    raw: jfieldID => FieldId = Ok(FieldId::from_raw(raw));
    raw: jboolean => bool = boolean(raw);
    raw: jint => i32 = Ok(raw);
    raw: jlong => i64 = Ok(raw);
    raw: *const c_char => Option<String> = read_text(raw);
    raw: *const c_void => usize = Ok(raw as usize);
}

/// Each entry gives the number, the callback's parameters after the environment, and the fields.
/// A field is read from the parameter of its name unless an expression follows.
macro_rules! events {
    ($(
        $(#[$doc:meta])*
        $number:literal $name:ident $(since $since:literal)? $(in $context:ident)?
        [$env:ident] ($($parameter:ident: $raw:ty),*)
        { $($visibility:vis $field:ident: $ty:ty $(= $read:expr)?),* }
    )*) => {
        /// Every event of JVMTI 28.
        pub const EVENTS: &[EventKind] = &[$($name::KIND),*];

        /// The parameters of each event's callback, after the environment.
        pub const EVENT_CALLBACKS: &[Layout] =
            &[$((stringify!($name), &[$((stringify!($parameter), stringify!($raw))),*])),*];

        $(
            $(#[$doc])*
            #[derive(Debug, PartialEq)]
            pub struct $name { $($visibility $field: $ty),* }

            impl Sealed for $name {}

            impl Event for $name {
                const KIND: EventKind =
                    EventKind { name: stringify!($name), number: $number, since: 0 $(+ $since)? };

                const CALLBACK: *const c_void = {
                    #[allow(unused_variables, unused_unsafe)]
                    unsafe extern "C" fn callback(env: *mut jvmtiEnv, $($parameter: $raw),*) {
                        let deliver = || dispatch(env, |$env: Jvmti| {
                            // SAFETY: these are the arguments that the JVM passed.
                            Ok(unsafe { $name { $($field: events!(@read $field $($read)?)),* } })
                        });
                        $(let deliver = || $context(deliver);)?
                        deliver();
                    }
                    callback as *const c_void
                };
            }
        )*
    };
    (@read $field:ident) => { Argument::read($field)? };
    (@read $field:ident $read:expr) => { $read };
}

type J = *mut JNIEnv;

events! {
    50 VMInit [env] (jni: J, thread: jthread) { pub thread: Thread }
    51 VMDeath [env] (jni: J) {}
    52 ThreadStart [env] (jni: J, thread: jthread) { pub thread: Thread }
    53 ThreadEnd [env] (jni: J, thread: jthread) { pub thread: Thread }
    54 ClassFileLoadHook [env] (
        jni: J, class_being_redefined: jclass, loader: jobject, name: *const c_char,
        protection_domain: jobject, length: jint, data: *const u8, new_length: *mut jint,
        new_data: *mut *mut u8
    ) {
        pub class_being_redefined: Option<Class>, pub loader: Option<Object>,
        pub name: Option<String>, pub protection_domain: Option<Object>,
        pub class_data: Vec<u8> = copied_bytes(data, length)?,
        new_length: *mut jint = new_length, new_data: *mut *mut u8 = new_data
    }
    55 ClassLoad [env] (jni: J, thread: jthread, class: jclass) {
        pub thread: Option<Thread>, pub class: Class
    }
    56 ClassPrepare [env] (jni: J, thread: jthread, class: jclass) {
        pub thread: Option<Thread>, pub class: Class
    }
    57 VMStart [env] (jni: J) {}
    58 Exception [env] (
        jni: J, thread: jthread, method: jmethodID, location: jlocation, exception: jobject,
        catch_method: jmethodID, catch_location: jlocation
    ) {
        pub thread: Thread, pub method: MethodId, pub location: i64, pub exception: Object,
        pub catch_method: Option<MethodId>, pub catch_location: i64
    }
    /// `exception` is `None` after a catch in native code.
    59 ExceptionCatch [env] (
        jni: J, thread: jthread, method: jmethodID, location: jlocation, exception: jobject
    ) {
        pub thread: Thread, pub method: MethodId, pub location: i64, pub exception: Option<Object>
    }
    60 SingleStep [env] (jni: J, thread: jthread, method: jmethodID, location: jlocation) {
        pub thread: Thread, pub method: MethodId, pub location: i64
    }
    61 FramePop [env] (
        jni: J, thread: jthread, method: jmethodID, was_popped_by_exception: jboolean
    ) { pub thread: Thread, pub method: MethodId, pub was_popped_by_exception: bool }
    62 Breakpoint [env] (jni: J, thread: jthread, method: jmethodID, location: jlocation) {
        pub thread: Thread, pub method: MethodId, pub location: i64
    }
    63 FieldAccess [env] (
        jni: J, thread: jthread, method: jmethodID, location: jlocation, field_class: jclass,
        object: jobject, field: jfieldID
    ) {
        pub thread: Thread, pub method: MethodId, pub location: i64, pub field_class: Class,
        pub object: Option<Object>, pub field: FieldId
    }
    64 FieldModification [env] (
        jni: J, thread: jthread, method: jmethodID, location: jlocation, field_class: jclass,
        object: jobject, field: jfieldID, signature_type: c_char, new_value: jvalue
    ) {
        pub thread: Thread, pub method: MethodId, pub location: i64, pub field_class: Class,
        pub object: Option<Object>, pub field: FieldId,
        pub signature_type: char = (signature_type as u8).into(),
        pub new_value: Value = Value::from_raw(signature_type as u8, new_value)?
    }
    65 MethodEntry [env] (jni: J, thread: jthread, method: jmethodID) {
        pub thread: Thread, pub method: MethodId
    }
    /// `return_value` is `None` if the method was popped by an exception.
    66 MethodExit [env] (
        jni: J, thread: jthread, method: jmethodID, popped: jboolean, value: jvalue
    ) {
        pub thread: Thread, pub method: MethodId,
        pub return_value: Option<Value> = match boolean(popped)? {
            true => None,
            false => Some(Value::from_raw(result_letter(env, method)?, value)?),
        }
    }
    67 NativeMethodBind [env] (
        jni: J, thread: jthread, method: jmethodID, address: *const c_void,
        new_address: *mut *const c_void
    ) {
        pub thread: Option<Thread>, pub method: MethodId, pub address: usize,
        new_address: *mut *const c_void = new_address
    }
    /// `map` pairs code addresses with bytecode locations.
    68 CompiledMethodLoad [env] (
        method: jmethodID, code_size: jint, code_address: *const c_void, map_length: jint,
        map: *const jvmtiAddrLocationMap, compile_info: *const c_void
    ) {
        pub method: MethodId, pub code_size: i32, pub code_address: usize,
        pub map: Vec<(usize, i64)> = (borrowed_slice(map, map_length)?.iter())
            .map(|entry| (entry.start_address as usize, entry.location))
            .collect()
    }
    69 CompiledMethodUnload [env] (method: jmethodID, code_address: *const c_void) {
        pub method: MethodId, pub code_address: usize
    }
    70 DynamicCodeGenerated [env] (name: *const c_char, address: *const c_void, length: jint) {
        pub name: Option<String>, pub address: usize, pub length: i32
    }
    71 DataDumpRequest [env] () {}
    73 MonitorWait [env] (jni: J, thread: jthread, object: jobject, timeout: jlong) {
        pub thread: Thread, pub object: Object, pub timeout: i64
    }
    74 MonitorWaited [env] (jni: J, thread: jthread, object: jobject, timed_out: jboolean) {
        pub thread: Thread, pub object: Object, pub timed_out: bool
    }
    75 MonitorContendedEnter [env] (jni: J, thread: jthread, object: jobject) {
        pub thread: Thread, pub object: Object
    }
    76 MonitorContendedEntered [env] (jni: J, thread: jthread, object: jobject) {
        pub thread: Thread, pub object: Object
    }
    80 ResourceExhausted [env] (
        jni: J, flags: jint, reserved: *const c_void, description: *const c_char
    ) { pub flags: i32, pub description: Option<String> }
    81 GarbageCollectionStart in without_jni [env] () {}
    82 GarbageCollectionFinish in without_jni [env] () {}
    83 ObjectFree in without_jni [env] (tag: jlong) { pub tag: i64 }
    84 VMObjectAlloc [env] (jni: J, thread: jthread, object: jobject, class: jclass, size: jlong) {
        pub thread: Thread, pub object: Object, pub class: Class, pub size: i64
    }
    86 SampledObjectAlloc since 11 [env] (
        jni: J, thread: jthread, object: jobject, class: jclass, size: jlong
    ) { pub thread: Thread, pub object: Object, pub class: Class, pub size: i64 }
    87 VirtualThreadStart since 19 [env] (jni: J, thread: jthread) { pub thread: Thread }
    88 VirtualThreadEnd since 19 [env] (jni: J, thread: jthread) { pub thread: Thread }
}

/// # Safety
///
/// `start` is null or points to `length` elements that outlive `'a`.
unsafe fn borrowed_slice<'a, T>(start: *const T, length: jint) -> Result<&'a [T]> {
    match usize::try_from(length) {
        Ok(0) => Ok(&[]),
        // SAFETY: the caller's promise.
        Ok(length) if !start.is_null() => Ok(unsafe { std::slice::from_raw_parts(start, length) }),
        _ => Err(Error::Malformed(format!("no array, or one of length {length}"))),
    }
}

/// A JVM may offer memory that it has freed, which the copy can then overlap. That is for a case
/// to find, and no reason to abort.
///
/// # Safety
///
/// As for [`borrowed_slice`].
unsafe fn copied_bytes(start: *const u8, length: jint) -> Result<Vec<u8>> {
    // SAFETY: the caller's promise, and the copy has room for what is written to it.
    unsafe {
        let length = borrowed_slice(start, length)?.len();
        let mut copy = Vec::with_capacity(length);
        std::ptr::copy(start, copy.as_mut_ptr(), length);
        copy.set_len(length);
        Ok(copy)
    }
}

fn result_letter(env: Jvmti, method: jmethodID) -> Result<u8> {
    let signature = env.get_method_name(MethodId::from_raw(method))?.signature;
    let letter = signature.split_once(')').and_then(|(_, result)| result.bytes().next());
    letter.ok_or_else(|| Error::Malformed(format!("the method signature {signature:?}")))
}

impl ClassFileLoadHook {
    /// Has the JVM use these bytes instead.
    ///
    /// # Safety
    ///
    /// The callback that received this event has not returned.
    pub unsafe fn replace(self, env: Jvmti, class_data: &[u8]) -> Result<()> {
        let length = jint::try_from(class_data.len())
            .map_err(|_| Error::Usage("too large a class".into()))?;
        let copy = env.allocate(class_data)?;
        // SAFETY: the places are valid while the callback runs, and the JVM frees the copy.
        unsafe { (*self.new_length, *self.new_data) = (length, copy.into_raw()) };
        Ok(())
    }
}

impl NativeMethodBind {
    /// Binds the method to another function.
    ///
    /// # Safety
    ///
    /// The callback that received this event has not returned, and `function` has the method's
    /// signature.
    pub unsafe fn redirect(self, function: *const c_void) {
        // SAFETY: the place is valid while the callback runs.
        unsafe { *self.new_address = function }
    }
}
