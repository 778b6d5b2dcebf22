//! Prints the JVMTI capabilities that a JVM offers at start-up. It has no dependencies, so that
//! plain rustc builds it.

use std::ffi::{c_char, c_void};
use std::mem::transmute;

type Env = *mut *const *const c_void;
type GetEnv = unsafe extern "system" fn(Env, *mut Env, i32) -> i32;
type GetPotentialCapabilities = unsafe extern "C" fn(Env, *mut u128) -> i32;

const GET_ENV: usize = 6;
const GET_POTENTIAL_CAPABILITIES: usize = 139;
const JVMTI_VERSION_1_2: i32 = 0x3001_0200;

#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnLoad(java_vm: Env, _: *const c_char, _: *mut c_void) -> i32 {
    let (mut jvmti, mut capabilities) = (std::ptr::null_mut(), 0);
    // SAFETY: the JNI and JVMTI specifications fix these table entries and their signatures.
    let answered = unsafe {
        let get_env = transmute::<*const c_void, GetEnv>(*(*java_vm).add(GET_ENV));
        get_env(java_vm, &mut jvmti, JVMTI_VERSION_1_2) == 0 && {
            let entry = *(*jvmti).add(GET_POTENTIAL_CAPABILITIES);
            transmute::<*const c_void, GetPotentialCapabilities>(entry)(jvmti, &mut capabilities)
                == 0
        }
    };
    if answered {
        eprintln!("jvmti.capabilities = {capabilities}");
    }
    0
}
