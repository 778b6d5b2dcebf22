//! `-agentpath:libmutant.so=NAME` makes a JVM with the defect of that name.

use jvm_conform_jvmti::sys::JavaVM;
use std::ffi::{c_char, c_void};

#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnLoad(
    java_vm: *mut JavaVM,
    name: *const c_char,
    _: *mut c_void,
) -> i32 {
    // SAFETY: the JVM passes itself, and null or a C string.
    let name = unsafe {
        jvm_conform_jvmti::init(java_vm);
        jvm_conform_jvmti::read_text(name)
    };
    match name.and_then(|name| jvm_conform_mutant::plant(&name.unwrap_or_default())) {
        Ok(()) => 0,
        Err(error) => {
            eprintln!("{error}");
            -1
        }
    }
}
