//! The workload's native method. `runtime.h` has the same.

use super::occasion::{NATIVE, Occasion};
use super::play::act;
use jvm_conform_case::agent::sys::{JNIEnv, jclass, jint, jobject, jvalue};
use jvm_conform_case::agent::{FieldId, MethodId};
use jvm_conform_case::prelude::*;
use std::sync::OnceLock;

struct Members {
    count: FieldId,
    link: FieldId,
    total: FieldId,
    raise: MethodId,
}

static MEMBERS: OnceLock<Members> = OnceLock::new();

pub fn prepare(puppet: &Class) -> Outcome {
    let cell = Object::find_class("generated/Puppet$Cell")?;
    let (count, link) = (cell.field_id("count")?, cell.field_id("link")?);
    let (total, raise) = (puppet.field_id("total")?, puppet.method("raise")?.id());
    MEMBERS.get_or_init(|| Members { count, link, total, raise });
    Ok(())
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_generated_Puppet_touch(
    env: *mut JNIEnv,
    puppet: jclass,
    cell: jobject,
    key: jint,
) {
    let Some(Members { count, link, total, raise }) = MEMBERS.get().filter(|_| !cell.is_null())
    else {
        return;
    };
    act(Occasion { name: NATIVE, ..Occasion::default() });
    // SAFETY: the JVM passes this thread's environment, `Puppet` and a `Cell`, whose members these
    // are. What `raise` throws stays pending, for the caller.
    unsafe {
        let jni = &(**env).v1_6;
        if (jni.ExceptionCheck)(env) {
            return;
        }
        (jni.SetIntField)(env, cell, count.raw(), (jni.GetIntField)(env, cell, count.raw()) ^ 1);
        (jni.SetObjectField)(env, cell, link.raw(), (jni.GetObjectField)(env, cell, link.raw()));
        (jni.SetStaticLongField)(
            env,
            puppet,
            total.raw(),
            (jni.GetStaticLongField)(env, puppet, total.raw()),
        );
        if key & 3 == 3 {
            (jni.CallStaticIntMethodA)(env, puppet, raise.raw(), &jvalue { i: key });
        }
    }
}
