//! The extension mechanism, tried with the extensions of HotSpot that debuggers rely on.

use crate::life_cycles::{MORTAL, replace_caller};
use crate::support::definer::{Define, file_of};
use jvm_conform_case::agent::sys::{JNIEnv, jint, jvmtiEnv};
use jvm_conform_case::agent::{
    ExtensionEvent, ExtensionParameter, boolean, journal, output, read_text,
};
use jvm_conform_case::prelude::*;
use std::collections::BTreeSet;
use std::ffi::c_char;
use std::sync::LazyLock;

const KINDS: std::ops::RangeInclusive<i32> = 91..=97;
const KIND_IN: i32 = 91;
const KIND_OUT: i32 = 96;
const TYPES: std::ops::RangeInclusive<i32> = 101..=117;
const TYPE_JBOOLEAN: i32 = 108;
const TYPE_JTHREAD: i32 = 110;
const TYPE_CCHAR: i32 = 115;
/// The class that the guest's `unloadableClass` defines.
const SPARE: &str = "universal_errors/Subject$Spare";

fn check_description(id: &str, summary: &str, parameters: &[ExtensionParameter]) -> Outcome {
    check!(id.split('.').all(|part| !part.is_empty()), "the identifier {id:?} is no dotted name");
    check!(!summary.is_empty(), "{id} has no description");
    for parameter in parameters {
        check!(!parameter.name.is_empty(), "a parameter of {id} has no name");
        check_within!(parameter.kind, KINDS, "the kind of a parameter of {id}");
        check_within!(parameter.base_type, TYPES, "the type of a parameter of {id}");
    }
    Ok(())
}

fn keep_lists(vm: &Vm) -> Outcome {
    vm.keep((vm.get_extension_functions()?, vm.get_extension_events()?));
    Ok(())
}

/// Each extension is fully described, alike at load and when live. The index of each listed event
/// takes a callback, and whether another index is refused is observed.
#[jvm_test(
    on_load = keep_lists,
    covers = ["GetExtensionFunctions", "GetExtensionEvents", "SetExtensionEventCallback"],
)]
fn extensions_are_well_described(vm: &Vm) -> Outcome {
    let (functions, events) = (vm.get_extension_functions()?, vm.get_extension_events()?);
    check_eq!((functions.clone(), events.clone()), vm.kept::<(Vec<_>, Vec<_>)>()?, "the live list");
    for function in &functions {
        check_description(&function.id, &function.short_description, &function.parameters)?;
        check!(function.address != 0, "{} has no address", function.id);
        for code in &function.errors {
            vm.get_error_name(*code)?;
        }
    }
    for event in &events {
        check_description(&event.id, &event.short_description, &event.parameters)?;
        vm.clear_extension_event_callback(event.index)?;
    }
    let indices: BTreeSet<i32> = events.iter().map(|event| event.index).collect();
    check_eq!(indices.len(), events.len(), "the number of distinct indices");
    let neighbours = indices.iter().flat_map(|index| [index - 1, index + 1]);
    let others: BTreeSet<i32> = neighbours.chain([-1, 0, 100, i32::MAX]).collect();
    for &index in others.difference(&indices) {
        let key = format!("SetExtensionEventCallback(extension_event_index={index})");
        observe_err!(vm, vm.clear_extension_event_callback(index), ILLEGAL_ARGUMENT, "{key}");
    }
    Ok(())
}

fn shape(parameters: &[ExtensionParameter]) -> Vec<(i32, i32)> {
    parameters.iter().map(|parameter| (parameter.kind, parameter.base_type)).collect()
}

/// HotSpot lists its functions with the parameters that they take, and the one that says whether
/// classes are unloaded can be called at its address.
#[jvm_test(
    requires = "vm.hotspot & gc.serial",
    flags = ["-XX:+UseSerialGC", if unloading { "-XX:+ClassUnloading" } else { "-XX:-ClassUnloading" }],
    each(unloading = [true, false]),
    covers = ["GetExtensionFunctions"],
)]
fn listed_functions_can_be_called(vm: &Vm, unloading: bool) -> Outcome {
    let functions = vm.get_extension_functions()?;
    let find = |name: &str| {
        let id = format!("com.sun.hotspot.functions.{name}");
        let found = functions.iter().find(|function| function.id == id);
        found.ok_or_else(|| Failure::check(format!("{id} is not listed")))
    };
    for name in ["GetVirtualThread", "GetCarrierThread"].into_iter().filter(|_| vm.release() >= 19)
    {
        let function = find(name)?;
        check_eq!(shape(&function.parameters), [(KIND_IN, TYPE_JTHREAD), (KIND_OUT, TYPE_JTHREAD)]);
        check_eq!(function.errors, [Code::MUST_POSSESS_CAPABILITY, Code::INVALID_THREAD]);
    }
    let function = find("IsClassUnloadingEnabled")?;
    check_eq!(shape(&function.parameters), [(KIND_OUT, TYPE_JBOOLEAN)]);
    check!(function.address != 0, "the function has no address");
    type Extension = unsafe extern "C" fn(*mut jvmtiEnv, ...) -> jint;
    // SAFETY: all extensions have this type, and this one takes the place for a boolean.
    let answer = output(|answer: &mut u8| unsafe {
        let call = std::mem::transmute::<usize, Extension>(function.address);
        Code(call(vm.raw.pointer(), std::ptr::from_mut(answer))).into_result("the extension")
    })?;
    check_eq!(boolean(answer)?, unloading, "whether classes are unloaded");
    Ok(())
}

/// The environment of each event, and the class's name where HotSpot passes one.
static UNLOADS: LazyLock<Recorder<(usize, Option<String>)>> =
    LazyLock::new(|| Recorder::new("ClassUnload"));

// Rust cannot define a variadic function. On Linux, pointers are passed the same way to these.
extern "C" fn unloaded(env: *mut jvmtiEnv) {
    UNLOADS.push((env as usize, None));
}

unsafe extern "C" fn unloaded_by_name(env: *mut jvmtiEnv, _: *mut JNIEnv, name: *const c_char) {
    // SAFETY: the event is described as passing a C string.
    let name = journal::guard("ClassUnload", || unsafe { read_text(name) });
    UNLOADS.push((env as usize, name.flatten()));
}

fn event_named(vm: &Vm, name: &str) -> Outcome<ExtensionEvent> {
    let id = format!("com.sun.hotspot.events.{name}");
    let found = vm.get_extension_events()?.into_iter().find(|event| event.id == id);
    found.ok_or_else(|| Failure::check(format!("{id} is not listed")))
}

/// Sets the callback of HotSpot's `ClassUnload`, and returns the event's index.
fn listen_for_unloads(vm: &Vm, env: Jvmti) -> Outcome<i32> {
    let event = event_named(vm, "ClassUnload")?;
    let has_name = event.parameters.get(1).is_some_and(|second| second.base_type == TYPE_CCHAR);
    check!(has_name || vm.release() < 17, "the event does not pass the class's name");
    let callback = if has_name { unloaded_by_name as *const _ } else { unloaded as *const _ };
    // SAFETY: the callback reads only parameters that the event has.
    unsafe { env.set_extension_event_callback(event.index, callback) }?;
    Ok(event.index)
}

/// Unloads a class, and says whether the case's environment heard of it.
fn hears_of_an_unload(vm: &Vm) -> Outcome<bool> {
    // The later environment is served last, so its event shows that the other's is over.
    let last = Jvmti::new()?;
    last.set_event_notification_mode(true, listen_for_unloads(vm, last)?, None)?;
    vm.run("unloadableClass", ())?;
    vm.force_garbage_collection()?;
    let mut has_heard = false;
    loop {
        for (env, name) in UNLOADS.wait_for(1)? {
            if name.is_none_or(|name| name == SPARE) {
                if env == last.raw.pointer() as usize {
                    return Ok(has_heard);
                }
                has_heard |= env == vm.raw.pointer() as usize;
            }
        }
    }
}

/// HotSpot lists its events with the parameters that they pass. `ClassUnload` reaches an
/// environment with a callback, and not one that has set null since.
#[jvm_test(
    assumes = [QuietHeap],
    requires = "vm.hotspot & os.linux & gc.serial",
    guest = "universal_errors.Subject",
    flags = ["-XX:+UseSerialGC", "-XX:+ClassUnloading"],
    covers = ["GetExtensionEvents", "SetExtensionEventCallback"],
)]
fn null_callback_disables_the_event(vm: &Vm) -> Outcome {
    for name in
        ["VirtualThreadMount", "VirtualThreadUnmount"].into_iter().filter(|_| vm.release() >= 19)
    {
        check_eq!(shape(&event_named(vm, name)?.parameters).get(1), Some(&(KIND_IN, TYPE_JTHREAD)));
    }
    let index = listen_for_unloads(vm, **vm)?;
    vm.set_event_notification_mode(true, index, None)?;
    vm.clear_extension_event_callback(index)?;
    check!(!hears_of_an_unload(vm)?, "the event came after null was set");
    Ok(())
}

/// Setting the callback of an extension event is enough to enable it.
#[jvm_test(
    assumes = [QuietHeap],
    requires = "vm.hotspot & os.linux & gc.serial",
    guest = "universal_errors.Subject",
    flags = ["-XX:+UseSerialGC", "-XX:+ClassUnloading"],
    covers = ["SetExtensionEventCallback"],
)]
fn callback_enables_the_event(vm: &Vm) -> Outcome {
    listen_for_unloads(vm, **vm)?;
    check!(hears_of_an_unload(vm)?, "no event came with only a callback");
    Ok(())
}

/// `SetEventCallbacks` replaces the callbacks of the standard events, and leaves an extension's on.
#[jvm_test(
    assumes = [QuietHeap],
    requires = "vm.hotspot & os.linux & gc.serial",
    guest = "universal_errors.Subject",
    flags = ["-XX:+UseSerialGC", "-XX:+ClassUnloading"],
    covers = ["SetExtensionEventCallback", "SetEventCallbacks"],
)]
fn event_outlives_new_standard_callbacks(vm: &Vm) -> Outcome {
    vm.set_event_notification_mode(true, listen_for_unloads(vm, **vm)?, None)?;
    // SAFETY: null stands for no callbacks.
    unsafe { vm.raw.SetEventCallbacks(std::ptr::null(), 0) }?;
    check!(hears_of_an_unload(vm)?, "no event came after SetEventCallbacks");
    Ok(())
}

/// `ClassUnload` comes once for a class, however many of its versions were still running.
#[jvm_test(
    assumes = [QuietHeap, NoOtherTransformer],
    // Graal may hold on to a class that it has met until its own heap is collected.
    requires = "vm.hotspot & jdk >= 17 & os.linux & gc.serial & !compiler.graal",
    guest = "universal_errors.Subject",
    flags = ["-XX:+UseSerialGC", "-XX:+ClassUnloading"],
    capabilities = [can_redefine_classes],
    covers = ["SetExtensionEventCallback", "RedefineClasses"],
)]
fn redefined_class_is_unloaded_once(vm: &Vm) -> Outcome {
    vm.set_event_notification_mode(true, listen_for_unloads(vm, **vm)?, None)?;
    let file = file_of(MORTAL)?;
    let original = file.clone();
    let _redefinitions = vm.at_checkpoints(move |vm| replace_caller(vm, &original));
    file.load()?.call_static::<()>("work", 1)?;
    let mut names = Vec::new();
    // Events come in order, so that of a later collection shows that no other is to come.
    for last in [MORTAL, SPARE] {
        if last == SPARE {
            vm.run("unloadableClass", ())?;
        }
        vm.force_garbage_collection()?;
        while !names.iter().any(|name| name == last) {
            names.extend(UNLOADS.wait_for(1)?.into_iter().filter_map(|(_, name)| name));
        }
    }
    check_eq!(names.iter().filter(|name| *name == MORTAL).count(), 1, "the number of its events");
    Ok(())
}
