//! The functions that the JVM calls in a suite that was built as an agent.

mod witness;

use crate::agent::journal::{self, Kind};
use crate::agent::sys::{JNIEnv, JavaVM, jclass, jint, jobject};
use crate::agent::{self, Capabilities, Jvmti, Object};
use crate::declaration::{DECLARATIONS, Instance};
use crate::{Body, Failure, FailureKind, Outcome, Vm, vm};
use std::ffi::{CStr, c_char, c_void};
use std::sync::{Mutex, OnceLock};

static CASE: OnceLock<(Vm, Instance)> = OnceLock::new();
static AT_UNLOAD: Mutex<Vec<Box<dyn FnOnce() -> Outcome + Send>>> = Mutex::new(Vec::new());
const UNPOISONED: &str = "nothing panics under this lock";

impl Vm {
    /// Runs `action` in `Agent_OnUnload`. A failure in it fails the case.
    pub fn at_unload(&self, action: impl FnOnce() -> Outcome + Send + 'static) {
        AT_UNLOAD.lock().expect(UNPOISONED).push(Box::new(action));
    }
}

/// Runs checks, and writes a failure to the journal. Returns whether they held.
pub(crate) fn report(checks: impl FnOnce() -> Outcome) -> bool {
    let Err(failure) = Failure::catching_panics(checks) else {
        return true;
    };
    match failure.kind {
        FailureKind::Skip => journal::record(Kind::Skipped, failure.message),
        _ => journal::record(Kind::Failed, failure.to_record()),
    }
    false
}

fn find_case(name: &str) -> Option<Instance> {
    let (_suite, name) = name.split_once("::")?;
    let (path, suffix) = name.split_at(name.find('[').unwrap_or(name.len()));
    let declaration =
        DECLARATIONS.iter().find(|d| path.ends_with(d.function) && d.path() == path)?;
    declaration.instances().into_iter().find(|instance| instance.suffix() == suffix)
}

/// The options are the JDK's release, a comma and the case's name.
fn load(options: &str) -> Outcome {
    let case = options
        .split_once(',')
        .and_then(|(release, name)| Some((release.parse().ok()?, find_case(name)?)));
    let (release, instance) = case
        .ok_or_else(|| Failure::check(format!("the agent's options {options:?} name no case")))?;
    let vm = Vm { env: Jvmti::new()?, release };
    if !instance.setup.capabilities.is_empty() {
        vm.add_capabilities(Capabilities::named(&instance.setup.capabilities)?)?;
    }
    let (_, instance) = CASE.get_or_init(|| (vm, instance));
    journal::record(Kind::Loaded, "");
    instance.on_load.as_ref().map_or(Ok(()), |hook| hook(&vm))
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnLoad(
    java_vm: *mut JavaVM,
    options: *const c_char,
    _: *mut c_void,
) -> jint {
    if witness::is_wanted() {
        // SAFETY: these are the arguments that the JVM passed.
        return unsafe { witness::start("Agent_OnLoad", java_vm, options) };
    }
    // SAFETY: the JVM passes itself, and null or a C string.
    let options = unsafe {
        agent::init(java_vm);
        if options.is_null() { c"" } else { CStr::from_ptr(options) }
    };
    if report(|| load(&options.to_string_lossy())) { 0 } else { -1 }
}

/// A case's own agent loads with the JVM, so one that is attached is always a witness.
#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnAttach(
    java_vm: *mut JavaVM,
    options: *const c_char,
    _: *mut c_void,
) -> jint {
    // SAFETY: these are the arguments that the JVM passed.
    unsafe { witness::start("Agent_OnAttach", java_vm, options) }
}

#[unsafe(no_mangle)]
extern "system" fn Agent_OnUnload(_: *mut JavaVM) {
    let actions = std::mem::take(&mut *AT_UNLOAD.lock().expect(UNPOISONED));
    for action in actions {
        report(action);
    }
    witness::unload();
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_conform_Agent_check(
    _: *mut JNIEnv,
    _: jclass,
    guest: jobject,
) -> bool {
    let passed = report(|| {
        let Some((vm, Instance { body: Body::Inside(body), setup, .. })) = CASE.get() else {
            return Err(Failure::check("the case has no body that runs inside the JVM"));
        };
        // SAFETY: the JVM passes null or a reference.
        if let (Some(name), Some(class)) = (&setup.guest, unsafe { Object::from_borrowed(guest) }?)
        {
            vm::GUEST.get_or_init(|| (name.replace('.', "/"), class));
        }
        body(vm)
    });
    if passed {
        journal::record(Kind::Passed, "");
    }
    passed
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_checkpoint(_: *mut JNIEnv, _: jclass) {
    vm::reach_checkpoint();
}
