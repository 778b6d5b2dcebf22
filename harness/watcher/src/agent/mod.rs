//! The watcher's code inside the JVM.
//!
//! A thread can be suspended in any call into the JVM, so no lock is held across one.

mod callbacks;
mod environments;
mod jni;
pub mod jni_functions;
mod jni_warnings;
mod jvmti;
mod leaks;
mod libraries;
mod log;
mod memory;
mod monitors;
mod outputs;
mod references;
mod scope;
mod site;
mod stubs;
mod transformers;

use crate::{Focus, Incident, Kind, Options};
use jvm_conform_jvmti::events::{Event, ExceptionCatch, VMDeath, VMInit, VMStart};
use jvm_conform_jvmti::sys::{self, JNIEnv, JavaVM, RawEnv, jint, jvmtiEnv};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

const JVMTI_VERSION_1_2: jint = 0x3001_0200;

struct Watcher {
    options: Options,
    /// The watcher's own environment.
    env: RawEnv,
}

static WATCHER: OnceLock<Watcher> = OnceLock::new();
static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static IS_DYING: AtomicBool = AtomicBool::new(false);

fn watcher() -> &'static Watcher {
    WATCHER.get().expect("nothing is hooked before the watcher is loaded")
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a panic ends the JVM")
}

fn gap(what: &str) {
    log::add(Incident::new(Kind::Gap, what), 1);
}

/// Replaces a word that may lie in read-only memory, and gives what was there.
///
/// # Safety
///
/// The word is data of a library that stays loaded, and no other thread writes it.
unsafe fn patch(word: *mut usize, value: usize) -> usize {
    // SAFETY: the caller's promise. If the page stays read-only, the JVM ends with a crash report.
    unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let start = word.map_addr(|address| address & !(page - 1));
        libc::mprotect(start.cast(), page, libc::PROT_READ | libc::PROT_WRITE);
        word.replace(value)
    }
}

/// # Safety
///
/// Only a JVM calls it, before it loads the agents that are to be watched.
#[cfg_attr(library, unsafe(no_mangle))]
#[allow(non_snake_case)]
pub unsafe extern "system" fn Agent_OnLoad(vm: *mut JavaVM, text: *const c_char) -> jint {
    // SAFETY: the JVM passes null or a string.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let Some(options) = text.as_deref().and_then(Options::parse) else { return -1 };
    let mut pointer = null_mut();
    // SAFETY: the JVM passes itself.
    if unsafe { ((**vm).v1_2.GetEnv)(vm, &mut pointer, JVMTI_VERSION_1_2) } != 0 {
        return -1;
    }
    if let Err(error) = log::open(&options.folder) {
        eprintln!("cannot write to {}: {error}", options.folder.display());
        return -1;
    }
    // SAFETY: it is an environment, and the JVM loads its agents on one thread.
    let started = unsafe {
        RawEnv::from_pointer(pointer.cast()).and_then(|env| {
            let watcher = WATCHER.get_or_init(|| Watcher { options, env });
            if watcher.options.focus == Focus::JniWarnings {
                jni_warnings::intercept();
            }
            listen(watcher).map(|()| jvmti::intercept(env))
        })
    };
    started.inspect_err(|error| eprintln!("cannot watch the agents: {error}")).map_or(-1, |()| 0)
}

fn listen(Watcher { options, env }: &Watcher) -> jvm_conform_jvmti::Result<()> {
    let mut callbacks: sys::jvmtiEventCallbacks = [null(); _];
    let mut events = vec![
        (VMStart::KIND, started as *const c_void),
        (VMInit::KIND, initialised as *const c_void),
        (VMDeath::KIND, dying as *const c_void),
    ];
    if options.focus == Focus::Transformers {
        let wanted = jvm_conform_jvmti::Capabilities::named(ExceptionCatch::KIND.capability)?;
        // SAFETY: the number has the structure's bits and its size.
        unsafe { env.AddCapabilities((&raw const wanted.0).cast())? };
        events.push((ExceptionCatch::KIND, transformers::caught as *const c_void));
    }
    for (event, callback) in &events {
        callbacks[(event.number - sys::JVMTI_MIN_EVENT_TYPE_VAL) as usize] = *callback;
    }
    // SAFETY: each callback takes the first of its event's parameters.
    unsafe {
        env.SetEventCallbacks(&callbacks, size_of_val(&callbacks) as jint)?;
        events.iter().try_for_each(|it| env.SetEventNotificationMode(1, it.0.number, null_mut()))
    }
}

extern "C" fn started(_: *mut jvmtiEnv, _: *mut JNIEnv) {
    HAS_STARTED.store(true, Relaxed);
    if matches!(watcher().options.focus, Focus::References | Focus::JniWarnings)
        && let Err(error) = jni::intercept()
    {
        gap(&format!("calls of JNI, since {error}"));
    }
}

extern "C" fn initialised(_: *mut jvmtiEnv, jni: *mut JNIEnv) {
    if watcher().options.focus == Focus::Transformers {
        // SAFETY: the JVM passes this thread's environment.
        unsafe { transformers::prepare(jni) };
    }
}

/// It comes before the callbacks of the other agents, so their data is still whole.
extern "C" fn dying(_: *mut jvmtiEnv, _: *mut JNIEnv) {
    IS_DYING.store(true, Relaxed);
    match leaks::find() {
        Ok(()) => _ = log::add(Incident::new(Kind::Ended, ""), 1),
        Err(error) => gap(&format!("leaks, since the JVM's memory cannot be read: {error}")),
    }
}
