//! Local variables: the `GetLocal` and `SetLocal` functions, and `GetLocalInstance`.

mod objects;
mod refusals;

use crate::early_return::widened;
use crate::support::compiled::Proof;
use crate::support::listing::{Listing, Place};
use crate::support::worker::{Subject, Worker, factory, rehearse_task};
use jvm_conform_case::agent::Result;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

// The depths of the frames of `Variables` at its checkpoint.
const SMALL: i32 = 1;
const HOLD: i32 = 2;

/// Reads a variable with the function for the type of `like`.
fn get(vm: &Vm, thread: Option<&Thread>, depth: i32, slot: i32, like: &Value) -> Result<Value> {
    match like {
        Value::Long(_) => vm.get_local_long(thread, depth, slot).map(Value::Long),
        Value::Float(_) => vm.get_local_float(thread, depth, slot).map(Value::Float),
        Value::Double(_) => vm.get_local_double(thread, depth, slot).map(Value::Double),
        Value::Object(_) => vm.get_local_object(thread, depth, slot).map(Value::Object),
        _ => vm.get_local_int(thread, depth, slot).map(Value::Int),
    }
}

fn set(vm: &Vm, thread: Option<&Thread>, depth: i32, slot: i32, value: &Value) -> Result<()> {
    match widened(value) {
        Value::Int(value) => vm.set_local_int(thread, depth, slot, value),
        Value::Long(value) => vm.set_local_long(thread, depth, slot, value),
        Value::Float(value) => vm.set_local_float(thread, depth, slot, value),
        Value::Double(value) => vm.set_local_double(thread, depth, slot, value),
        Value::Object(value) => vm.set_local_object(thread, depth, slot, value.as_ref()),
        _ => unreachable!("no variable is void"),
    }
}

/// Gives whether the JVM set the variable. On a virtual thread it need only set those of the
/// topmost frame, at an event.
fn try_to_set(
    vm: &Vm,
    thread: Option<&Thread>,
    depth: i32,
    slot: i32,
    value: &Value,
) -> Outcome<bool> {
    let result = set(vm, thread, depth, slot, value);
    let is_opaque = result.as_ref().is_err_and(|error| error.code() == Some(Code::OPAQUE_FRAME));
    if vm.subjects() == ThreadKind::Virtual {
        vm.observe("a virtual thread's frame is opaque to SetLocal", is_opaque);
        if is_opaque {
            return Ok(false);
        }
    }
    Ok(result.map(|()| true)?)
}

/// A variable of `Variables.hold`. The method takes its value from the field of its name, and
/// puts it back at its end.
#[derive(Clone)]
struct Variable {
    name: &'static str,
    slot: i32,
    value: Value,
    /// Another value of its type.
    other: Value,
}

fn variables(vm: &Vm) -> Outcome<Vec<Variable>> {
    let text = || Object::new_string("other").map(|text| Value::Object(Some(text)));
    let table = [
        ("aBoolean", 1, Value::Boolean(!vm.get::<bool>("aBoolean")?)),
        ("aByte", 2, Value::Byte(-77)),
        ("aChar", 3, Value::Char(0x8001)),
        ("aShort", 4, Value::Short(-0x1234)),
        ("anInt", 5, Value::Int(0x7edc_ba98)),
        ("aLong", 6, Value::Long(0x7edc_ba98_8765_4321)),
        ("aFloat", 8, Value::Float(9.876_543e-20)),
        ("aDouble", 9, Value::Double(-9.876_543_210_987_654e200)),
        ("aText", 11, Value::Object(None)),
        ("aNull", 12, text()?),
    ];
    let variable = |(name, slot, other)| Ok(Variable { name, slot, value: vm.get(name)?, other });
    table.into_iter().map(variable).collect()
}

fn check_values(vm: &Vm, thread: Option<&Thread>, depth: i32, all: &[Variable]) -> Outcome {
    for Variable { name, slot, value, .. } in all {
        check_eq!(get(vm, thread, depth, *slot, value)?, widened(value), "the variable {name}");
    }
    check_eq!(vm.get_local_instance(thread, depth)?, vm.get::<Object>("TASK")?);
    check_eq!(vm.get_local_object(thread, depth, 0)?, Some(vm.get::<Object>("TASK")?));
    Ok(())
}

/// Gives each variable its other value, and reads them all back.
fn change_values(vm: &Vm, thread: Option<&Thread>, depth: i32, all: &[Variable]) -> Outcome {
    for Variable { slot, value, other, .. } in all {
        // The later of two changes must win.
        set(vm, thread, depth, *slot, value)?;
        set(vm, thread, depth, *slot, other)?;
    }
    vm.force_garbage_collection()?;
    let changed = all.iter().map(|v| Variable { value: v.other.clone(), ..v.clone() });
    check_values(vm, thread, depth, &changed.collect::<Vec<_>>())
}

fn check_method_saw_the_changes(vm: &Vm, all: &[Variable]) -> Outcome {
    for Variable { name, other, .. } in all {
        check_eq!(vm.get::<Value>(name)?, *other, "what the method saw in {name}");
    }
    Ok(())
}

fn read_everything(vm: &Vm, subject: Subject, tier: Tier) -> Outcome {
    let all = variables(vm)?;
    rehearse_task(vm, tier)?;
    subject.at_checkpoints(vm, 1, move |vm, stop| {
        tier.prove_frames(vm, &stop.worker, "run")?;
        check_values(vm, stop.thread(), HOLD, &all)?;
        check_eq!(vm.get_local_int(stop.thread(), SMALL, 0)?, vm.get::<i32>("anInt")? + 1);
        check_eq!(vm.get_local_long(stop.thread(), SMALL, 1)?, -vm.get::<i64>("aLong")?);
        Ok(())
    })?;
    Ok(())
}

/// Each variable of the current or of a suspended thread is read exactly, in any frame, inlined or
/// not, with or without a table of variables.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit], debug = [Present, Absent]),
    covers = [
        "GetLocalObject", "GetLocalInstance", "GetLocalInt", "GetLocalLong", "GetLocalFloat",
        "GetLocalDouble",
    ],
)]
fn variables_are_read(vm: &Vm, tier: Tier, debug: DebugInfo) -> Outcome {
    read_everything(vm, Subject::Current, tier)?;
    read_everything(vm, Subject::Suspended, tier)
}

/// The variables of a virtual thread are read exactly, whether it is current, suspended on its
/// carrier, or suspended while parked without one.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = [Virtual]),
    covers = [
        "GetLocalObject", "GetLocalInstance", "GetLocalInt", "GetLocalLong", "GetLocalFloat",
        "GetLocalDouble",
    ],
)]
fn variables_of_virtual_threads_are_read(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    read_everything(vm, Subject::CurrentVirtual, tier)?;
    read_everything(vm, Subject::SuspendedVirtual, tier)?;

    rehearse_task(vm, tier)?;
    let proof =
        vm.at_checkpoints(move |vm| Ok(tier.prove_frames(vm, &vm.get_current_thread()?, "run")));
    let thread: Thread = vm.call("parkInside", &factory(kind)?)?;
    vm.suspend_thread(&thread)?;
    vm.force_garbage_collection()?;
    // The frames were compiled before they left the carrier, and their code is still in use.
    proof.only()??;
    tier.prove_code(vm, &["run"])?;
    let stack = Place::of_all(**vm, &vm.get_stack_trace(&thread, 0, 100)?)?;
    let Some(depth) = stack.iter().position(|place| place.method == "hold") else {
        fail!("the thread is not parked in the guest: {stack:?}");
    };
    check_values(vm, Some(&thread), depth as i32, &variables(vm)?)
}

/// A variable that is set, in any frame of the current or of a suspended thread, inlined or not,
/// keeps the value through a collection, and its method goes on with it. A virtual thread's frame
/// may be opaque instead, and then nothing changes.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit], debug = [Present, Absent]),
    covers = ["SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat", "SetLocalDouble"],
)]
fn variables_are_set(vm: &Vm, tier: Tier, debug: DebugInfo) -> Outcome {
    let mut all = variables(vm)?;
    for subject in [Subject::Current, Subject::Suspended] {
        let (changed, refusals) = (all.clone(), Recorder::new("refusals"));
        let refusal = refusals.clone();
        rehearse_task(vm, tier)?;
        subject.at_checkpoints(vm, 1, move |vm, stop| {
            tier.prove_frames(vm, &stop.worker, "run")?;
            if !try_to_set(vm, stop.thread(), SMALL, 0, &Value::Int(3))? {
                refusal.push(());
                return check_values(vm, stop.thread(), HOLD, &changed);
            }
            vm.set_local_long(stop.thread(), SMALL, 1, 1 << 40)?;
            change_values(vm, stop.thread(), HOLD, &changed)
        })?;
        if !refusals.take().is_empty() {
            continue;
        }
        check_eq!(vm.get::<i64>("sum")?, 3 + (1 << 40), "the sum of the inner frame's variables");
        check_method_saw_the_changes(vm, &all)?;
        all.iter_mut()
            .for_each(|variable| std::mem::swap(&mut variable.value, &mut variable.other));
    }
    Ok(())
}

/// The variables of the topmost frame can be set at a breakpoint, on a virtual thread too.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables, can_generate_breakpoint_events, can_get_bytecodes],
    each(subject = [Current, SuspendedVirtual]),
    covers = ["SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat", "SetLocalDouble"],
)]
fn topmost_variables_are_set(vm: &Vm, subject: Subject) -> Outcome {
    let all = variables(vm)?;
    let changed = all.clone();
    Listing::of(vm, "hold")?.break_at(vm, Opcode::INVOKESTATIC)?;
    subject.at_breakpoints(vm, 1, move |vm, stop| {
        check_values(vm, stop.thread(), 0, &changed)?;
        change_values(vm, stop.thread(), 0, &changed)
    })?;
    check_method_saw_the_changes(vm, &all)
}

/// A variable is read and set in a compiled loop, wherever the thread was suspended.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_access_local_variables, can_suspend],
    each(tier = [C2, Graal, J9Jit]),
    covers = ["GetLocalLong", "SetLocalLong"],
)]
fn variable_of_a_running_loop(vm: &Vm, tier: Tier) -> Outcome {
    let worker = Worker::spinning(vm, tier)?;
    vm.suspend_thread(&worker.thread)?;
    check_eq!(vm.get_local_long(&worker.thread, 0, 0)?, vm.get::<i64>("seed")?);
    let is_set = try_to_set(vm, Some(&worker.thread), 0, 0, &Value::Long(-1 << 50))?;
    let value = if is_set { -1 << 50 } else { vm.get::<i64>("seed")? };
    vm.resume_thread(&worker.thread)?;
    vm.run("stop", ())?;
    worker.finish()?;
    check_eq!(vm.get::<i64>("result")?, value + 1, "the caller's result");
    Ok(())
}
