//! Prints the JVMTI capabilities that a JVM offers at start-up, and once it is live. With options,
//! it watches other agents instead. It has no dependencies, so that plain rustc builds it.

mod watch;

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;

type Env = *mut *const *const c_void;
type GetEnv = unsafe extern "system" fn(Env, *mut Env, i32) -> i32;
type SetEventNotificationMode = unsafe extern "C" fn(Env, i32, i32, *mut c_void, ...) -> i32;
type SetEventCallbacks = unsafe extern "C" fn(Env, *const VmInit, i32) -> i32;
type GetPotentialCapabilities = unsafe extern "C" fn(Env, *mut u128) -> i32;
type VmInit = unsafe extern "C" fn(Env, *mut c_void, *mut c_void);

const GET_ENV: usize = 6;
const SET_EVENT_NOTIFICATION_MODE: usize = 1;
const SET_EVENT_CALLBACKS: usize = 121;
const GET_POTENTIAL_CAPABILITIES: usize = 139;
const JVMTI_VERSION_1_2: i32 = 0x3001_0200;
const ENABLE: i32 = 1;
const VM_INIT: i32 = 50;

// SAFETY: the C library's function takes nothing and cannot fail.
unsafe extern "C" {
    safe fn getpagesize() -> i32;
}

/// # Safety
///
/// `jvmti` is an environment.
unsafe fn print_capabilities(jvmti: Env, key: &str) {
    let mut capabilities = 0;
    // SAFETY: the JVMTI specification fixes this table entry and its signature.
    let error = unsafe {
        let entry = *(*jvmti).add(GET_POTENTIAL_CAPABILITIES);
        transmute::<*const c_void, GetPotentialCapabilities>(entry)(jvmti, &mut capabilities)
    };
    if error == 0 {
        eprintln!("{key} = {capabilities}");
    }
}

unsafe extern "C" fn vm_init(jvmti: Env, _: *mut c_void, _: *mut c_void) {
    // SAFETY: the JVM passes the environment.
    unsafe { print_capabilities(jvmti, "jvmti.live") }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnLoad(java_vm: Env, text: *const c_char, _: *mut c_void) -> i32 {
    // SAFETY: the JVM passes null or a string.
    let options = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let options = options.unwrap_or_default();
    match &*options {
        "" => eprintln!("os.page = {}", getpagesize()),
        "loaded" => {
            watch::end_loading();
            return 0;
        }
        _ => {}
    }
    let mut jvmti = null_mut();
    // SAFETY: the JNI and JVMTI specifications fix these table entries and their signatures.
    // VMInit is the first callback, so it alone makes a table. The harness has only HotSpot
    // watched, which loads its agents on one thread.
    unsafe {
        let get_env = transmute::<*const c_void, GetEnv>(*(*java_vm).add(GET_ENV));
        if get_env(java_vm, &mut jvmti, JVMTI_VERSION_1_2) == 0 {
            if let Some(options) = options.strip_prefix("watch=") {
                watch::begin(jvmti, options);
                return 0;
            }
            print_capabilities(jvmti, "jvmti.capabilities");
            let [set, enable] = [SET_EVENT_CALLBACKS, SET_EVENT_NOTIFICATION_MODE]
                .map(|index| *(*jvmti).add(index));
            let (table, size) = (vm_init as VmInit, size_of::<VmInit>() as i32);
            transmute::<*const c_void, SetEventCallbacks>(set)(jvmti, &table, size);
            let enable = transmute::<*const c_void, SetEventNotificationMode>(enable);
            enable(jvmti, ENABLE, VM_INIT, null_mut());
        }
    }
    0
}
