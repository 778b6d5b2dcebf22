//! The functions that the JVM calls in a suite that was built as an agent.

mod witness;

use crate::agent::events::VMDeath;
use crate::agent::journal::{self, Kind};
use crate::agent::sys::{JNIEnv, JavaVM, jclass, jint, jobject};
use crate::agent::{self, Capabilities, Class, Jvmti, Object};
use crate::declaration::{DECLARATIONS, Instance};
use crate::session::{Session, report};
use crate::{Body, Failure, Outcome, Vm};
use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;

/// Starts the options of a JVM that cases will share. Their capabilities follow, parted by commas.
pub const COMPANY_OPTION: &str = "company=";

fn find_case(name: &str) -> Option<Instance> {
    let (_suite, name) = name.split_once("::")?;
    let (path, suffix) = name.split_at(name.find('[').unwrap_or(name.len()));
    let declaration =
        DECLARATIONS.iter().find(|d| path.ends_with(d.function) && d.path() == path)?;
    declaration.instances().into_iter().find(|instance| instance.suffix() == suffix)
}

/// The options are the JDK's release, a comma and the case's name.
fn open_case(options: &str) -> Outcome {
    let case = options
        .split_once(',')
        .and_then(|(release, name)| Some((release.parse().ok()?, find_case(name)?)));
    let (release, Instance { setup, body, on_load, .. }) = case
        .ok_or_else(|| Failure::check(format!("the agent's options {options:?} name no case")))?;
    let vm = Vm::open(release)?;
    if !setup.capabilities.is_empty() {
        vm.add_capabilities(Capabilities::named(&setup.capabilities)?)?;
    }
    if let Body::Inside(body) = body {
        vm.session.state().body = Some(Box::new(move |class: Option<Class>| {
            let guest = setup.guest.map(|name| name.replace('.', "/")).zip(class).map(Arc::new);
            Session::all().iter().for_each(|party| party.state().guest.clone_from(&guest));
            body(&vm)
        }));
    }
    journal::record(Kind::Loaded, "");
    on_load.map_or(Ok(()), |hook| hook(&vm))
}

/// A JVM offers some capabilities later only if an agent asked for them as it started.
fn reserve(capabilities: &str) -> Outcome {
    let set = Capabilities::named(capabilities.split_terminator(','))?;
    let env = Jvmti::new()?;
    Ok(env.add_capabilities(set).and_then(|()| env.relinquish_capabilities(set))?)
}

/// Leaves the JVM to the next case. A check that waits for the JVM's end would never run here.
fn leave_company() -> Outcome {
    let (states, environments) = (Session::close_all(), Jvmti::take_all());
    if states.iter().any(|state| !state.at_unload.is_empty())
        || environments.iter().any(|env| env.handles::<VMDeath>())
    {
        return Err(Failure::skip("it waits for the end of its JVM"));
    }
    Ok(environments.into_iter().try_for_each(Jvmti::retire)?)
}

/// What keeps a case from joining or leaving is no finding. It runs alone instead.
fn or_alone(outcome: Outcome) -> Outcome {
    outcome.map_err(|failure| Failure::skip(failure.message))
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
    let options = options.to_string_lossy();
    let load = || match options.strip_prefix(COMPANY_OPTION) {
        Some(capabilities) => or_alone(reserve(capabilities)),
        None => open_case(&options),
    };
    if report(load) { 0 } else { -1 }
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
    for session in Session::all() {
        let actions = std::mem::take(&mut session.state().at_unload);
        actions.into_iter().for_each(|action| _ = report(action));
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
        let body = Session::all().into_iter().find_map(|session| session.state().body.take());
        let body =
            body.ok_or_else(|| Failure::check("the case has no body that runs inside the JVM"))?;
        // SAFETY: the JVM passes null or a reference.
        body(unsafe { Object::from_borrowed(guest) }?)
    });
    if passed {
        journal::record(Kind::Passed, "");
    }
    passed
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_checkpoint(_: *mut JNIEnv, _: jclass) {
    for session in Session::all() {
        let action = session.state().at_checkpoint.clone();
        action.inspect(|action| action());
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_conform_Agent_join(
    _: *mut JNIEnv,
    _: jclass,
    options: jobject,
) -> bool {
    report(|| {
        // SAFETY: the JVM passes null or a reference.
        let options = unsafe { Object::from_borrowed(options) }?;
        or_alone(open_case(&options.map(|it| it.to_text()).transpose()?.unwrap_or_default()))
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_leave(_: *mut JNIEnv, _: jclass) -> bool {
    report(|| or_alone(leave_company()))
}

/// From JDK 21 on, `System.exit` first sets up a logger, which is a third of a short launch.
#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_shutDown(_: *mut JNIEnv, _: jclass) {
    let _ = Object::find_class("java/lang/Shutdown").and_then(|it| it.call_static::<()>("exit", 0));
}
