//! The types that cross the interface.

use std::ffi::{c_char, c_void};

pub use jni_sys::{
    JNIEnv, JNINativeInterface_, JavaVM, jclass, jdouble, jfieldID, jfloat, jint, jlong, jmethodID,
    jobject, jvalue,
};

/// A byte, not a `bool`: a JVM under test may store any value.
pub type jboolean = u8;
pub type jthread = jobject;
pub type jthreadGroup = jobject;
pub type jlocation = jlong;
pub type jrawMonitorID = *mut c_void;
pub type jvmtiEnv = *const *const c_void;
/// 128 one-bit fields, from the lowest bit of the first word on.
pub type jvmtiCapabilities = [u32; 4];
pub const JVMTI_MIN_EVENT_TYPE_VAL: jint = 50;
/// One callback per event number, from the lowest to 88.
pub type jvmtiEventCallbacks = [*const c_void; 39];
/// Five callbacks and eleven reserved entries.
pub type jvmtiHeapCallbacks = [*const c_void; 16];
/// Its parameters differ from event to event.
pub type jvmtiExtensionEvent = *const c_void;

pub type jvmtiStartFunction = Option<unsafe extern "C" fn(*mut jvmtiEnv, *mut JNIEnv, *mut c_void)>;
pub type jvmtiHeapObjectCallback =
    Option<unsafe extern "C" fn(jlong, jlong, *mut jlong, *mut c_void) -> jint>;
pub type jvmtiHeapRootCallback =
    Option<unsafe extern "C" fn(jint, jlong, jlong, *mut jlong, *mut c_void) -> jint>;
pub type jvmtiStackReferenceCallback = Option<
    unsafe extern "C" fn(
        jint,
        jlong,
        jlong,
        *mut jlong,
        jlong,
        jint,
        jmethodID,
        jint,
        *mut c_void,
    ) -> jint,
>;
pub type jvmtiObjectReferenceCallback =
    Option<unsafe extern "C" fn(jint, jlong, jlong, *mut jlong, jlong, jint, *mut c_void) -> jint>;

macro_rules! structures {
    ($($name:ident { $($field:ident: $ty:ty),* $(,)? })*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name { $(pub $field: $ty),* }

        impl crate::Unwritten for $name {
            const UNWRITTEN: Self = Self { $($field: crate::Unwritten::UNWRITTEN),* };
        }
    )*};
}

structures! {
    jvmtiThreadInfo {
        name: *mut c_char, priority: jint, is_daemon: jboolean, thread_group: jthreadGroup,
        context_class_loader: jobject,
    }
    jvmtiMonitorStackDepthInfo { monitor: jobject, stack_depth: jint }
    jvmtiThreadGroupInfo {
        parent: jthreadGroup, name: *mut c_char, max_priority: jint, is_daemon: jboolean,
    }
    jvmtiFrameInfo { method: jmethodID, location: jlocation }
    jvmtiStackInfo {
        thread: jthread, state: jint, frame_buffer: *mut jvmtiFrameInfo, frame_count: jint,
    }
    jvmtiClassDefinition { klass: jclass, class_byte_count: jint, class_bytes: *const u8 }
    jvmtiMonitorUsage {
        owner: jthread, entry_count: jint, waiter_count: jint, waiters: *mut jthread,
        notify_waiter_count: jint, notify_waiters: *mut jthread,
    }
    jvmtiLineNumberEntry { start_location: jlocation, line_number: jint }
    jvmtiLocalVariableEntry {
        start_location: jlocation, length: jint, name: *mut c_char, signature: *mut c_char,
        generic_signature: *mut c_char, slot: jint,
    }
    jvmtiParamInfo { name: *mut c_char, kind: jint, base_type: jint, null_ok: jboolean }
    jvmtiExtensionFunctionInfo {
        func: *const c_void, id: *mut c_char, short_description: *mut c_char, param_count: jint,
        params: *mut jvmtiParamInfo, error_count: jint, errors: *mut jint,
    }
    jvmtiExtensionEventInfo {
        extension_event_index: jint, id: *mut c_char, short_description: *mut c_char,
        param_count: jint, params: *mut jvmtiParamInfo,
    }
    jvmtiTimerInfo {
        max_value: jlong, may_skip_forward: jboolean, may_skip_backward: jboolean, kind: jint,
        reserved1: jlong, reserved2: jlong,
    }
    jvmtiAddrLocationMap { start_address: *const c_void, location: jlocation }
}
