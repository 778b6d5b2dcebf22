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
/// One callback per event number, from the lowest to 88.
pub type jvmtiEventCallbacks = [*const c_void; 39];
/// Five callbacks and eleven reserved entries.
pub type jvmtiHeapCallbacks = [*const c_void; 16];
/// Its parameters differ from event to event.
pub type jvmtiExtensionEvent = *const c_void;

pub type jchar = u16;
/// A union, whose member goes by the kind of the reference.
pub type jvmtiHeapReferenceInfo = c_void;

/// A structure's or a callback's name, and the Rust type of each of its fields or parameters.
pub type Layout = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! callbacks {
    ($($name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        $(pub type $name = Option<unsafe extern "C" fn($($ty),*) $(-> $result)?>;)*

        /// All but those of events.
        pub const CALLBACKS: &[Layout] =
            &[$((stringify!($name), &[$((stringify!($parameter), stringify!($ty))),*])),*];
    };
}

callbacks! {
    jvmtiStartFunction(env: *mut jvmtiEnv, jni: *mut JNIEnv, arg: *mut c_void);
    jvmtiHeapIterationCallback(
        class_tag: jlong, size: jlong, tag: *mut jlong, length: jint, user_data: *mut c_void
    ) -> jint;
    jvmtiHeapReferenceCallback(
        kind: jint, info: *const jvmtiHeapReferenceInfo, class_tag: jlong,
        referrer_class_tag: jlong, size: jlong, tag: *mut jlong, referrer_tag: *mut jlong,
        length: jint, user_data: *mut c_void
    ) -> jint;
    jvmtiPrimitiveFieldCallback(
        kind: jint, info: *const jvmtiHeapReferenceInfo, class_tag: jlong, tag: *mut jlong,
        value: jvalue, value_type: jint, user_data: *mut c_void
    ) -> jint;
    jvmtiArrayPrimitiveValueCallback(
        class_tag: jlong, size: jlong, tag: *mut jlong, length: jint, element_type: jint,
        elements: *const c_void, user_data: *mut c_void
    ) -> jint;
    jvmtiStringPrimitiveValueCallback(
        class_tag: jlong, size: jlong, tag: *mut jlong, units: *const jchar, length: jint,
        user_data: *mut c_void
    ) -> jint;
    jvmtiHeapObjectCallback(
        class_tag: jlong, size: jlong, tag: *mut jlong, user_data: *mut c_void
    ) -> jint;
    jvmtiHeapRootCallback(
        kind: jint, class_tag: jlong, size: jlong, tag: *mut jlong, user_data: *mut c_void
    ) -> jint;
    jvmtiStackReferenceCallback(
        kind: jint, class_tag: jlong, size: jlong, tag: *mut jlong, thread_tag: jlong, depth: jint,
        method: jmethodID, slot: jint, user_data: *mut c_void
    ) -> jint;
    jvmtiObjectReferenceCallback(
        kind: jint, class_tag: jlong, size: jlong, tag: *mut jlong, referrer_tag: jlong,
        index: jint, user_data: *mut c_void
    ) -> jint;
}

macro_rules! structures {
    ($($name:ident { $($field:ident: $ty:ty),* $(,)? })*) => {
        /// The fields of each structure, for comparing them with `jvmti.h`.
        pub const STRUCTURES: &[Layout] =
            &[$((stringify!($name), &[$((stringify!($field), stringify!($ty))),*])),*];

        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct $name { $(pub $field: $ty),* }

            impl crate::Unwritten for $name {
                const UNWRITTEN: Self = Self { $($field: crate::Unwritten::UNWRITTEN),* };
            }
        )*
    };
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
    jvmtiHeapReferenceInfoJniLocal {
        thread_tag: jlong, thread_id: jlong, depth: jint, method: jmethodID,
    }
    jvmtiHeapReferenceInfoStackLocal {
        thread_tag: jlong, thread_id: jlong, depth: jint, method: jmethodID, location: jlocation,
        slot: jint,
    }
    jvmtiAddrLocationMap { start_address: *const c_void, location: jlocation }
}
