//! The functions that the JVM calls in a suite that was built as an agent.

mod witness;

use crate::agent::events::VMDeath;
use crate::agent::journal::{self, Kind};
use crate::agent::sys::{JNIEnv, JavaVM, jclass, jint, jobject};
use crate::agent::{self, Capabilities, Class, Jvmti, Object, calls};
use crate::conditions::stage;
use crate::declaration::{DECLARATIONS, Instance};
use crate::protocol::{BESIDE_OPTION, LATE_OPTION, SHARED_OPTION};
use crate::session::{Session, report};
use crate::{Body, Failure, Outcome, Scenario, Vm, native_stack, platform};
use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;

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
    let (release, Instance { mut setup, body, on_load, .. }) = case
        .ok_or_else(|| Failure::check(format!("the agent's options {options:?} name no case")))?;
    calls::record(|| platform::map_file(calls::FILE_NAME), platform::thread_id);
    native_stack::write_on_signal();
    if setup.generator.is_some() {
        setup.play(Scenario::of_this_jvm()?.into())?;
    }
    let (seed, conditions) = stage::conditions()?;
    conditions.iter().for_each(|condition| condition.apply(&mut setup));
    let mut vm = Vm::open(release)?;
    (vm.caller, vm.subjects) = (setup.caller, setup.subjects);
    if !setup.capabilities.is_empty() {
        vm.add_capabilities(Capabilities::named(&setup.capabilities)?)?;
    }
    if let Body::Inside(body) = body {
        vm.session.state().body = Some(Box::new(move |class: Option<Class>| {
            let guest = setup.guest.map(|name| name.replace('.', "/")).zip(class).map(Arc::new);
            Session::all().iter().for_each(|party| party.state().guest.clone_from(&guest));
            let _shared = stage::share_this_thread();
            body(&vm)
        }));
    }
    journal::record(Kind::Loaded, "");
    on_load.map_or(Ok(()), |hook| hook(&vm))?;
    stage::open(&vm, seed, &conditions)
}

fn open_beside(release: &str) -> Outcome {
    let (seed, conditions) = stage::conditions()?;
    stage::open(&Vm::open(release.parse().map_err(Failure::harness)?)?, seed, &conditions)
}

/// A JVM offers some capabilities later only if an agent asked for them as it started.
fn reserve(capabilities: &str) -> Outcome {
    let set = Capabilities::named(capabilities.split_terminator(','))?;
    let env = Jvmti::new()?;
    Ok(env.add_capabilities(set).and_then(|()| env.relinquish_capabilities(set))?)
}

/// Leaves the JVM to the next case. A check that waits for the JVM's end would never run here.
fn leave_shared_jvm() -> Outcome {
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

/// # Safety
///
/// The arguments are those that the JVM passed to an entry point.
unsafe fn arrive(java_vm: *mut JavaVM, options: *const c_char) -> String {
    // SAFETY: the JVM passes itself, and null or a C string.
    let options = unsafe {
        agent::init(java_vm);
        if options.is_null() { c"" } else { CStr::from_ptr(options) }
    };
    options.to_string_lossy().into_owned()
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
    // SAFETY: as above.
    let options = unsafe { arrive(java_vm, options) };
    let load = || match options.strip_prefix(SHARED_OPTION) {
        Some(capabilities) => or_alone(reserve(capabilities)),
        None => {
            options.strip_prefix(BESIDE_OPTION).map_or_else(|| open_case(&options), open_beside)
        }
    };
    if report(load) { 0 } else { -1 }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Agent_OnAttach(
    java_vm: *mut JavaVM,
    options: *const c_char,
    _: *mut c_void,
) -> jint {
    // SAFETY: these are the arguments that the JVM passed.
    match unsafe { arrive(java_vm, options) }.strip_prefix(LATE_OPTION) {
        Some(case) if report(|| open_case(case)) => 0,
        Some(_) => -1,
        // SAFETY: as above.
        None => unsafe { witness::start("Agent_OnAttach", java_vm, options) },
    }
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
        if let Some(action) = action {
            let _shared = stage::share_this_thread();
            action();
        }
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
    report(|| or_alone(leave_shared_jvm()))
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_beginActivities(_: *mut JNIEnv, _: jclass) -> bool {
    report(stage::begin)
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_letRoundsIn(_: *mut JNIEnv, _: jclass) {
    stage::let_rounds_in();
}

#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_endActivities(_: *mut JNIEnv, _: jclass) {
    stage::end();
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_conform_Agent_runBelow(env: *mut JNIEnv, _: jclass, task: jobject) {
    // SAFETY: the JVM passes this thread's environment and a `Runnable`. What it throws stays
    // pending, for the caller.
    unsafe {
        let jni = &(**env).v1_6;
        let run = (jni.GetMethodID)(
            env,
            (jni.GetObjectClass)(env, task),
            c"run".as_ptr(),
            c"()V".as_ptr(),
        );
        if !run.is_null() {
            // OpenJ9's JNI checks refuse null even if there are no arguments.
            (jni.CallVoidMethodA)(env, task, run, [].as_ptr());
        }
    }
}

/// From JDK 21 on, `System.exit` first sets up a logger, which is a third of a short launch. So
/// this runs the hooks as the end of the last thread would, and halts.
#[unsafe(no_mangle)]
extern "system" fn Java_conform_Agent_shutDown(_: *mut JNIEnv, _: jclass) {
    let _ = Object::find_class("java/lang/Shutdown").and_then(|shutdown| {
        shutdown.call_static::<()>("shutdown", ())?;
        shutdown.call_static::<()>("halt", 0)
    });
}
