//! The native methods of `conform.Contexts`. A misuse of one fails the case.

use super::AllocationContextStats;
use jvm_conform_jvmti::sys::{JNIEnv, jclass, jint, jobject};
use jvm_conform_jvmti::{Error, Object, journal};

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Contexts_enter(_: *mut JNIEnv, _: jclass, context: jint) {
    journal::guard("Contexts.enter", || AllocationContextStats::started()?.enter(context));
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Contexts_leave(_: *mut JNIEnv, _: jclass) {
    journal::guard("Contexts.leave", || AllocationContextStats::started()?.leave());
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_conform_Contexts_charge(_: *mut JNIEnv, _: jclass, object: jobject) {
    journal::guard("Contexts.charge", || {
        // SAFETY: the JVM passes null or a reference.
        let object = unsafe { Object::from_borrowed(object) }?;
        let object = object.ok_or_else(|| Error::Usage("null cannot be charged".into()))?;
        AllocationContextStats::started()?.charge(&object)
    });
}
