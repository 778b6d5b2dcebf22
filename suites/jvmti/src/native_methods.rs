//! How native methods are bound: `NativeMethodBind` and the prefixes of wrapped methods.

use crate::support::compiled::Proof;
use crate::support::definer::file_of;
use crate::support::route::Route;
use jvm_conform_case::agent::sys::{JNIEnv, jclass};
use jvm_conform_case::agent::{Capabilities, Jni};
use jvm_conform_case::prelude::*;
use std::ffi::{CStr, c_void};

type Implementation = extern "system" fn(*mut JNIEnv, jclass) -> i32;

const BY_NAME: i32 = 1;
const REGISTERED: i32 = 2;
const PROXY: i32 = 3;

#[unsafe(export_name = "Java_native_1methods_Natives_plain")]
extern "system" fn plain(_: *mut JNIEnv, _: jclass) -> i32 {
    BY_NAME
}

#[unsafe(export_name = "Java_native_1methods_Natives_once")]
extern "system" fn once(_: *mut JNIEnv, _: jclass) -> i32 {
    BY_NAME
}

#[unsafe(export_name = "Java_native_1methods_Natives_twice")]
extern "system" fn twice(_: *mut JNIEnv, _: jclass) -> i32 {
    BY_NAME
}

extern "system" fn registered(_: *mut JNIEnv, _: jclass) -> i32 {
    REGISTERED
}

extern "system" fn proxy(_: *mut JNIEnv, _: jclass) -> i32 {
    PROXY
}

fn address(function: Implementation) -> usize {
    function as usize
}

/// `RegisterNatives`, for one of the guest's methods.
fn register(vm: &Vm, name: &CStr, function: Implementation) -> agent::Result<()> {
    let (jni, class) = (Jni::current()?, vm.guest()?);
    let method: [*const c_void; 3] = [name.as_ptr().cast(), c"()I".as_ptr().cast(), function as _];
    // SAFETY: a `JNINativeMethod` is these three pointers, and the function fits the descriptor.
    unsafe {
        ((**jni.pointer()).v1_6.RegisterNatives)(
            jni.pointer(),
            class.raw(),
            method.as_ptr().cast(),
            1,
        )
    };
    jni.check()
}

fn unregister(vm: &Vm) -> agent::Result<()> {
    let (jni, class) = (Jni::current()?, vm.guest()?);
    // SAFETY: the reference is a class.
    unsafe { ((**jni.pointer()).v1_6.UnregisterNatives)(jni.pointer(), class.raw()) };
    jni.check()
}

/// The event comes at the first call and at each registration, with the thread and the function.
/// It does not come for later calls, for unbinding, or once it is disabled.
#[jvm_test(
    // A new version of the method may be bound again.
    assumes = [NoOtherRetransformation],
    guest = "native_methods.Natives",
    capabilities = [can_generate_native_method_bind_events],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["NativeMethodBind"],
)]
fn each_binding_is_announced(vm: &Vm, tier: Tier) -> Outcome {
    let (method, main) = (vm.method("callPlain")?, Some(vm.get_current_thread()?));
    let id = vm.method("plain")?.id();
    let binds = vm.record(move |_, event: NativeMethodBind| {
        Ok((event.method == id).then_some((event.thread, event.address)))
    })?;
    let caller: Thread = vm.call("callInAnotherThread", ())?;

    check_eq!(binds.take(), [(Some(caller), address(plain))], "the events of the first call");
    check_eq!([method.call::<i32>(())?, method.call(())?], [BY_NAME; 2]);
    tier.prove_code(vm, &["callPlain"])?;
    register(vm, c"plain", registered)?;
    check_eq!(method.call::<i32>(())?, REGISTERED);
    check_eq!(binds.take(), [(main.clone(), address(registered))], "the events of a registration");
    unregister(vm)?;
    check_eq!(binds.take(), [], "the events of unbinding");
    check_eq!(method.call::<i32>(())?, BY_NAME);
    check_eq!(binds.take(), [(main, address(plain))], "the events of the next call");
    vm.disable::<NativeMethodBind>(None)?;
    register(vm, c"plain", registered)?;
    check_eq!(binds.take(), [], "the events after disabling");
    Ok(())
}

/// The agent can put another function in the place of the one being bound, until the method is
/// registered anew.
#[jvm_test(guest = "native_methods.Natives", capabilities = [can_generate_native_method_bind_events], covers = ["NativeMethodBind"])]
fn binding_can_be_redirected(vm: &Vm) -> Outcome {
    let method = vm.method("plain")?;
    let id = method.id();
    vm.on(move |_, event: NativeMethodBind| {
        if event.method == id {
            // SAFETY: this is the event's callback, and the proxy fits the method.
            unsafe { event.redirect(address(proxy) as _) };
        }
        Ok(())
    })?;
    vm.enable::<NativeMethodBind>(None)?;
    check_eq!([method.call::<i32>(())?, method.call(())?], [PROXY; 2]);
    register(vm, c"plain", registered)?;
    check_eq!(method.call::<i32>(())?, PROXY, "the result after a redirected registration");
    vm.disable::<NativeMethodBind>(None)?;
    register(vm, c"plain", plain)?;
    check_eq!(method.call::<i32>(())?, BY_NAME, "the result after restoring the binding");
    Ok(())
}

/// A native method stays bound to its registered function when its class gets a new version.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "native_methods.Natives",
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn binding_outlasts_a_new_version(vm: &Vm) -> Outcome {
    let file = file_of("native_methods/Natives")?.with(|file| file.methods.reverse());
    register(vm, c"plain", registered)?;
    for route in Route::BOTH {
        route.install(vm, &vm.guest()?, &file)?;
        check_eq!(vm.call::<i32>("plain", ())?, REGISTERED, "the result after {route:?}");
    }
    Ok(())
}

/// Which of the guest's wrappers find their native method when it is resolved afresh.
fn resolving(vm: &Vm) -> Outcome<Vec<&'static str>> {
    unregister(vm)?;
    let mut found = Vec::new();
    for name in ["plain", "once", "twice"] {
        match vm.call::<i32>(name, ()) {
            Err(agent::Error::Thrown { text, .. }) if text.contains("UnsatisfiedLinkError") => {}
            result => {
                check_eq!(result?, BY_NAME, "the result of {name}");
                found.push(name);
            }
        }
    }
    Ok(found)
}

/// With a prefix, a wrapped method is found under its wrapper's name, by lookup and by
/// registration. Another prefix replaces it, and null cancels it.
#[jvm_test(guest = "native_methods.Natives", capabilities = [can_set_native_method_prefix], covers = ["SetNativeMethodPrefix"])]
fn prefix_leads_to_the_wrapped_method(vm: &Vm) -> Outcome {
    check_eq!(resolving(vm)?, ["plain"]);
    check!(register(vm, c"once", registered).is_err(), "a wrapper was registered with no prefix");
    vm.set_native_method_prefix(Some("inner_"))?;
    check_eq!(resolving(vm)?, ["plain", "once"]);
    register(vm, c"once", registered)?;
    check_eq!(vm.call::<i32>("once", ())?, REGISTERED);
    vm.set_native_method_prefix(Some("outer_"))?;
    check_eq!(resolving(vm)?, ["plain"]);
    vm.set_native_method_prefix(Some("inner_"))?;
    vm.set_native_method_prefix(None)?;
    check_eq!(resolving(vm)?, ["plain"]);
    Ok(())
}

/// Several prefixes apply in the order given, and one whose wrapper is missing is passed over.
/// Each call replaces the earlier prefixes.
#[jvm_test(guest = "native_methods.Natives", capabilities = [can_set_native_method_prefix], covers = ["SetNativeMethodPrefixes"])]
fn prefixes_apply_in_order(vm: &Vm) -> Outcome {
    for (prefixes, found) in [
        (&["inner_", "outer_"][..], &["plain", "once", "twice"][..]),
        (&["outer_", "inner_"], &["plain", "once"]),
        (&[], &["plain"]),
        (&["unused_", "inner_", "unused_", "outer_"], &["plain", "once", "twice"]),
    ] {
        vm.set_native_method_prefixes(prefixes)?;
        check_eq!(resolving(vm)?, found, "the methods found with {prefixes:?}");
    }
    register(vm, c"twice", registered)?;
    check_eq!(vm.call::<i32>("twice", ())?, REGISTERED);
    let mut prefix = c"inner_".as_ptr().cast_mut();
    let prefixes = &raw mut prefix;
    // SAFETY: an error code is specified for a negative count.
    let set = || unsafe { vm.raw.SetNativeMethodPrefixes(-1, prefixes) };
    observe_err!(vm, set(), ILLEGAL_ARGUMENT, "SetNativeMethodPrefixes(prefix_count=-1)");
    Ok(())
}

/// Each environment has its own prefix, and they apply in the order of the environments.
#[jvm_test(
    guest = "native_methods.Natives",
    capabilities = [can_set_native_method_prefix],
    on_load = |vm| Ok(vm.set_native_method_prefix(Some("inner_"))?),
    covers = ["SetNativeMethodPrefix"],
)]
fn prefixes_of_environments_are_combined(vm: &Vm) -> Outcome {
    let later = Jvmti::new()?;
    later.add_capabilities(Capabilities::named(["can_set_native_method_prefix"])?)?;
    let mut table = String::new();
    for (first, second) in
        [(Some("inner_"), "outer_"), (Some("outer_"), "inner_"), (None, "inner_")]
    {
        later.set_native_method_prefix(Some(second))?;
        // The first prefix stands as `on_load` has set it.
        if !table.is_empty() {
            vm.set_native_method_prefix(first)?;
        }
        let first = first.unwrap_or("no prefix");
        table += &format!("{first}, then {second}: {} resolve\n", resolving(vm)?.join(", "));
    }
    vm.snapshot(table)
}
