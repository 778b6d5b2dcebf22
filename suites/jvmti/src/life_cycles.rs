//! What a tool has kept, once its subject was redefined, purged or unloaded.
//!
//! The specification leaves the use of a stale method id undefined. HotSpot checks each one, since
//! profilers resolve their samples later, and treats a crash there as its own bug.

mod dying;
mod failures;
mod first_calls;
pub mod method_ids;
mod scarcity;

use crate::redefinition::{NEW, OLD, with_moved_constants};
use crate::support::definer::{Define, file_of};
use jvm_conform_case::agent::MethodId;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;
use method_ids::{CAPABILITIES, KeptId};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub const MORTAL: &str = "life_cycles/Mortal";
/// A JVM need never free a method. HotSpot does within a few collections.
const MOST_ROUNDS: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    /// Its class is redefined while it runs, and lives on.
    Purged,
    Unloaded,
    RedefinedAndUnloaded,
}

impl Parameter for Fate {
    fn configure(self, setup: &mut Setup) {
        setup.require("gc.reclaims");
        setup.assumes.push(Assumption::Unset("ClassUnloading"));
        CAPABILITIES.iter().for_each(|can| setup.add_capability(can));
    }
}

fn next_version(file: &ClassFile) -> Vec<u8> {
    static VERSIONS: AtomicU32 = AtomicU32::new(0);
    file.replacing(OLD, &format!("<{}>", VERSIONS.fetch_add(1, Relaxed))).to_bytes()
}

fn caller(vm: &Vm) -> Outcome<MethodId> {
    Ok(vm.get_frame_location(None, 1)?.method)
}

/// At a checkpoint, gives the class that has reached it a new version.
pub fn replace_caller(vm: &Vm, file: &ClassFile) -> Outcome {
    let class = vm.get_method_declaring_class(caller(vm)?)?;
    vm.redefine_classes(&[(&class, &next_version(file))])?;
    check!(vm.is_method_obsolete(caller(vm)?)?, "a replaced method is not obsolete");
    Ok(())
}

/// The id that a profiler sees in each call of `work`, just after its class has met that fate.
fn sample_calls(vm: &Vm, file: &ClassFile, fate: Fate) -> Recorder<KeptId> {
    let file = file.clone();
    vm.at_checkpoints(move |vm| {
        if fate != Fate::Unloaded {
            replace_caller(vm, &file)?;
        }
        let method = caller(vm)?;
        check_eq!(vm.get_method_name(method)?.name, "work");
        check_eq!(vm.get_max_locals(method)?, 2, "the number of slots, for a number and a string,");
        Ok(KeptId::of(vm, method)?)
    })
}

fn check_takes_no_breakpoint(vm: &Vm, id: MethodId) -> Outcome {
    check_err!(vm.is_method_obsolete(id), INVALID_METHODID);
    check_err!(vm.set_breakpoint(id, 0), INVALID_METHODID);
    check_err!(vm.clear_breakpoint(id, 0), INVALID_METHODID);
    Ok(())
}

/// Each function that takes a method's id answers as it did while the method ran, or calls the id
/// invalid. It never answers for another method, and an invalid id stays so.
#[jvm_test(
    requires = "vm.hotspot",
    assumes = [NoOtherTransformer],
    capabilities = [can_generate_breakpoint_events],
    each(fate = [Purged, Unloaded, RedefinedAndUnloaded]),
    covers = [
        "GetMethodName", "GetMethodDeclaringClass", "IsMethodObsolete", "GetMaxLocals",
        "GetLocalVariableTable", "GetLineNumberTable", "GetBytecodes", "SetBreakpoint",
    ],
)]
fn method_id_is_right_or_invalid(vm: &Vm, fate: Fate) -> Outcome {
    let file = file_of(MORTAL)?;
    let (samples, mut class) = (sample_calls(vm, &file, fate), file.load()?);
    let (mut valid, mut gone) = (Vec::new(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        class.call_static::<()>("work", 1)?;
        valid.push(samples.only()?);
        if fate != Fate::Purged {
            class = file.load()?;
        }
        vm.force_garbage_collection()?;
        for kept in &gone {
            check!(KeptId::is_gone(kept, vm)?, "an invalid id has become valid again");
            check_takes_no_breakpoint(vm, kept.id)?;
        }
        if gone.len() >= 4 {
            return Ok(());
        }
        for kept in std::mem::take(&mut valid) {
            if kept.is_gone(vm)? { gone.push(kept) } else { valid.push(kept) }
        }
    }
    skip!("the JVM freed only {} of {MOST_ROUNDS} methods", gone.len())
}

/// A trace that was taken in a method names it, or nothing else, when the method is long gone.
#[jvm_test(assumes = [NoOtherTransformer], each(fate = [Purged, RedefinedAndUnloaded]))]
fn stack_trace_outlives_its_methods(vm: &Vm, fate: Fate) -> Outcome {
    let file = file_of(MORTAL)?;
    let (_samples, mut class) = (sample_calls(vm, &file, fate), file.load()?);
    let mut throwables: Vec<Object> = Vec::new();
    for _ in 0..6 {
        throwables.push(class.call_static("work", 1)?);
        if fate != Fate::Purged {
            class = file.load()?;
        }
        vm.force_garbage_collection()?;
    }
    for throwable in throwables {
        let top = throwable.call::<Vec<Object>>("getStackTrace", ())?.remove(0);
        let names = [top.call::<String>("getClassName", ())?, top.call("getMethodName", ())?];
        // Nothing promises that a trace keeps its classes, as it does on HotSpot.
        let is_nameless = names.iter().all(|name| name.starts_with("<unknown"));
        if !is_nameless || vm.is_hotspot()? {
            check_eq!(names, ["life_cycles.Mortal", "work"], "the top of an old trace");
        }
    }
    Ok(())
}

/// The ids of a class's fields and current methods, and the tags of the class and its objects, hold
/// through many versions and the collections that free the old ones.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [can_tag_objects, can_get_source_file_name],
    each(fate = [Purged]),
    covers = ["GetClassMethods", "GetClassFields", "GetFieldName", "GetFieldDeclaringClass", "GetTag", "GetSourceFileName"],
)]
fn ids_and_tags_outlive_each_version(vm: &Vm, fate: Fate) -> Outcome {
    let file = file_of(MORTAL)?;
    let (_samples, class) = (sample_calls(vm, &file, fate), file.load()?);
    let (object, work): (Object, _) = (class.call_static("create", ())?, class.method("work")?);
    let (fields, mut methods) = (vm.get_class_fields(&class)?, vm.get_class_methods(&class)?);
    methods.sort_unstable();
    vm.set_tag(&class, 1)?;
    vm.set_tag(&object, 2)?;
    for calls in 1..=6_i32 {
        work.call::<()>(1)?;
        vm.force_garbage_collection()?;
        for (field, declared) in fields.iter().zip(&file.fields) {
            check_eq!(vm.get_field_name(&class, *field)?.name, declared.name);
            check_eq!(vm.get_field_modifiers(&class, *field)?, i32::from(declared.access));
            check_eq!(vm.get_field_declaring_class(&class, *field)?, class);
        }
        check_eq!(vm.get_source_file_name(&class)?, "Mortal.java");
        let mut now = vm.get_class_methods(&class)?;
        now.sort_unstable();
        check_eq!((vm.get_class_fields(&class)?, now), (fields.clone(), methods.clone()));
        check_eq!((vm.get_tag(&class)?, vm.get_tag(&object)?), (1, 2), "the pair of tags");
        check_eq!((class.get_static("calls")?, object.get("weight")?), (calls, 7_i64));
    }
    Ok(())
}

/// A class whose constant pool is full takes a version with other constants, or refuses it and
/// stays as it was. A JVM that keeps the old constants too has no room for the new ones.
#[jvm_test(assumes = [NoOtherTransformer], capabilities = [can_redefine_classes], covers = ["RedefineClasses"])]
fn full_pool_takes_a_version_or_refuses_it(vm: &Vm) -> Outcome {
    let file = file_of(MORTAL)?;
    let class = file.with(|full| full.pool.fill_up()).load()?;
    // The new text now comes before the constant that the code loads, and takes the last index.
    let next = with_moved_constants(&file, NEW)?;
    let answer = vm.redefine_classes(&[(&class, &next.to_bytes())]);
    vm.observe("it takes the version", answer.is_ok());
    let version = class.call_static::<Object>("work", 1)?.call::<String>("getMessage", ())?;
    check_eq!(version, if answer.is_ok() { NEW } else { OLD }, "the constant afterwards");
    Ok(())
}

/// The references that an event hands out end with its callback, so an object that was a result, a
/// field's value, a monitor or an exception can be collected afterwards.
#[jvm_test(
    requires = "gc.reclaims",
    assumes = [QuietHeap, NoOtherAgent],
    guest = "life_cycles.Passers",
    flags = ["-XX:-DisableExplicitGC", "-XX:-ExplicitGCInvokesConcurrent"],
    capabilities = [
        can_generate_method_exit_events, can_generate_exception_events, can_generate_monitor_events,
        can_generate_field_modification_events, can_generate_single_step_events,
    ],
    covers = ["MethodExit", "Exception", "ExceptionCatch", "MonitorWait", "FieldModification"],
)]
fn events_keep_nothing_alive(vm: &Vm) -> Outcome {
    fn hear<E: Event>(vm: &Vm) -> agent::Result<(EventKind, Recorder<()>)> {
        Ok((E::KIND, vm.listen(|_, _: E| Ok(Some(())))?))
    }
    let (guest, is_freed) = (vm.guest()?, vm.method("isFreed")?);
    if !is_freed.call::<bool>(())? {
        skip!("System.gc() does not free the object even without events");
    }
    vm.set_field_modification_watch(&guest, guest.field_id("field")?)?;
    let events = [
        hear::<MethodExit>(vm)?,
        hear::<Exception>(vm)?,
        hear::<ExceptionCatch>(vm)?,
        hear::<MonitorWait>(vm)?,
        hear::<FieldModification>(vm)?,
        hear::<SingleStep>(vm)?,
    ];
    let thread = vm.get_current_thread()?;
    Findings::of(events, |(EventKind { name, number, .. }, heard)| {
        vm.set_event_notification_mode(true, number, &thread)?;
        let is_freed: bool = is_freed.call(())?;
        vm.set_event_notification_mode(false, number, &thread)?;
        check!(!heard.take().is_empty(), "no {name} came");
        check!(is_freed, "with {name} on, an object that was let go stays alive");
        Ok(())
    })
}
