//! JNI function interception: `GetJNIFunctionTable` and `SetJNIFunctionTable`.

use jvm_conform_case::agent::Jni;
use jvm_conform_case::agent::sys::{JNIEnv, jfieldID, jint, jobject};
use jvm_conform_case::prelude::*;
use std::sync::OnceLock;

/// Indices in the table, from the JNI specification. The first four are reserved.
const GET_VERSION: usize = 4;
const GET_INT_FIELD: usize = 100;

type GetIntField = unsafe extern "system" fn(*mut JNIEnv, jobject, jfieldID) -> jint;

const MADE_UP_VERSION: jint = 0x7357_0001;
static ORIGINAL: OnceLock<(GetIntField, usize)> = OnceLock::new();

extern "system" fn made_up_version(_: *mut JNIEnv) -> jint {
    MADE_UP_VERSION
}

/// Adds one to the guest's field, and leaves what the JDK's own code reads alone.
unsafe extern "system" fn one_more(env: *mut JNIEnv, object: jobject, field: jfieldID) -> jint {
    ORIGINAL.get().map_or(0, |&(original, chosen)| {
        // SAFETY: the arguments are the caller's.
        unsafe { original(env, object, field) + jint::from(object as usize == chosen) }
    })
}

/// What `GetVersion` and `GetIntField` answer on this thread.
fn answers(object: &Object) -> Outcome<(jint, jint)> {
    let env = Jni::current()?.pointer();
    // SAFETY: the function takes no arguments.
    Ok((unsafe { ((**env).v1_6.GetVersion)(env) }, object.get("number")?))
}

/// A new table takes the calls of this thread, of one that already runs and of one that starts
/// later, and can pass them on. It is copied, and setting the old one ends the interception.
#[jvm_test(guest = "jni_interception.Callers", covers = ["GetJNIFunctionTable", "SetJNIFunctionTable"])]
fn all_threads_call_through_the_new_table(vm: &Vm) -> Outcome {
    let object: Object = vm.call("instance", ())?;
    let (real, original) = (answers(&object)?, vm.get_jni_function_table()?);
    // SAFETY: the entry has this signature.
    let forward = unsafe { std::mem::transmute::<usize, GetIntField>(original[GET_INT_FIELD]) };
    ORIGINAL.get_or_init(|| (forward, object.raw() as usize));
    let mut table = vm.get_jni_function_table()?;
    table[GET_VERSION] = made_up_version as *const () as usize;
    table[GET_INT_FIELD] = one_more as *const () as usize;
    check_eq!(answers(&object)?, real, "the answers after changing only a copy");
    // SAFETY: both new entries have the signatures of their indices.
    unsafe { vm.set_jni_function_table(&table) }?;

    let intercepted = (MADE_UP_VERSION, 42);
    check_eq!(answers(&object)?, intercepted, "the answers on this thread");
    let shared = object.clone();
    let elsewhere = vm.at_checkpoints(move |_| answers(&shared));
    vm.run("onOldThread", ())?;
    vm.run("onNewThread", ())?;
    check_eq!(elsewhere.take(), [intercepted; 2], "the answers on an old and on a new thread");
    // SAFETY: this is the JVM's own table.
    unsafe { vm.set_jni_function_table(&original) }?;
    check_eq!(answers(&object)?, real, "the answers with the old table back");
    Ok(())
}

fn differences(a: &[usize], b: &[usize]) -> Vec<usize> {
    (GET_VERSION..a.len()).filter(|&index| a[index] != b[index]).collect()
}

/// The table that any environment gets is the one in use, from its first function to its last,
/// both before and after it is replaced.
#[jvm_test(covers = ["GetJNIFunctionTable", "SetJNIFunctionTable"])]
fn whole_table_is_copied_both_ways(vm: &Vm) -> Outcome {
    const SAME: [usize; 0] = [];
    let (other, original) = (Jvmti::new()?, vm.get_jni_function_table()?);
    check_eq!(
        differences(&original, &vm.jni_function_table_in_use()?),
        SAME,
        "what differs at first"
    );
    let mut table = original.to_vec();
    let last = table.len() - 1;
    table[GET_VERSION] = made_up_version as *const () as usize;
    table[last] = table[GET_VERSION];
    // SAFETY: no code that calls the last function runs before the old table is back.
    let (reported, in_use) = unsafe {
        vm.set_jni_function_table(&table)?;
        let tables = (other.get_jni_function_table(), vm.jni_function_table_in_use());
        vm.set_jni_function_table(&original)?;
        tables
    };
    check_eq!(differences(&table, &in_use?), SAME, "what differs from the table in use");
    check_eq!(differences(&table, &reported?), SAME, "what differs from the table reported");
    Ok(())
}
