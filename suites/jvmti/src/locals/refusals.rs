//! The errors of the functions for local variables. Those for a wrong type, slot or sign of a
//! depth are optional, and so are observed.

use super::{HOLD, SMALL, Variable, check_values, get, set, try_to_set, variables};
use crate::early_return::{expect_error, type_of, widened};
use crate::support::worker::{Subject, Worker, at_dead_end, lifeless_threads};
use jvm_conform_case::prelude::*;
use std::mem::discriminant;

/// A value for each pair of functions.
const ONE_OF_EACH: [Value; 5] =
    [Value::Int(1), Value::Long(1), Value::Float(1.0), Value::Double(1.0), Value::Object(None)];

/// Checks that the variable can be neither read nor set as the type of any of the values.
fn expect_refusal(
    vm: &Vm,
    thread: Option<&Thread>,
    (depth, slot): (i32, i32),
    values: &[Value],
    code: Code,
) -> Outcome {
    Findings::of(values, |value| {
        let kind = type_of(value);
        expect_error(get(vm, thread, depth, slot, value), code, &format!("reading {kind}"))?;
        expect_error(set(vm, thread, depth, slot, value), code, &format!("setting {kind}"))
    })
}

/// Observes the same for an optional error, up to the first call that the JVM lets through, after
/// which the next could damage it. Gives whether it refused all.
fn observe_refusal(vm: &Vm, what: &str, at: (i32, i32), values: &[Value], code: Code) -> bool {
    values.iter().all(|value| {
        let key = |verb| format!("{verb} {what} as {}", type_of(value));
        vm.observe_error(&key("reading"), &[code], || get(vm, None, at.0, at.1, value))
            && vm.observe_error(&key("setting"), &[code], || set(vm, None, at.0, at.1, value))
    })
}

/// Each variable of `hold` is set and read as its own type, and still has its value after the calls
/// of `misuse` if that says that they were all refused.
fn check_around(
    vm: &Vm,
    misuse: impl Fn(&Vm, &[Variable]) -> bool + Send + Sync + 'static,
) -> Outcome {
    let all = variables(vm)?;
    at_dead_end(vm, move |vm| {
        for variable in &all {
            try_to_set(vm, None, HOLD, variable.slot, &variable.value)?;
        }
        check_values(vm, None, HOLD, &all)?;
        if misuse(vm, &all) {
            check_values(vm, None, HOLD, &all)
                .map_err(|failure| failure.within("after refusals"))?;
        }
        Ok(())
    })
}

/// A variable is reached by the functions for its type, and stays as it was if a JVM refuses those
/// for another.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables],
    covers = [
        "GetLocalObject", "GetLocalInt", "GetLocalLong", "GetLocalFloat", "GetLocalDouble",
        "SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat", "SetLocalDouble",
    ],
)]
fn type_must_match(vm: &Vm) -> Outcome {
    check_around(vm, |vm, all| {
        all.iter().all(|variable| {
            let mut wrong = ONE_OF_EACH.to_vec();
            wrong.retain(|value| discriminant(value) != discriminant(&widened(&variable.value)));
            if matches!(variable.value, Value::Object(_)) {
                // The references come last, where there is no second slot for a wide number.
                wrong.retain(|value| !matches!(value, Value::Long(_) | Value::Double(_)));
            }
            observe_refusal(vm, variable.name, (HOLD, variable.slot), &wrong, Code::TYPE_MISMATCH)
        })
    })
}

/// The same holds without a table of variables, where a JVM can still tell a reference from a number.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables],
    each(debug = [Absent]),
    covers = ["GetLocalObject", "GetLocalInt", "GetLocalFloat", "SetLocalObject", "SetLocalInt"],
)]
fn reference_is_no_number(vm: &Vm, debug: DebugInfo) -> Outcome {
    check_around(vm, |vm, _| {
        let (numbers, code) = ([Value::Int(0), Value::Float(0.0)], Code::TYPE_MISMATCH);
        observe_refusal(vm, "a reference", (HOLD, 0), &numbers, code)
            && observe_refusal(vm, "a number", (SMALL, 0), &[Value::Object(None)], code)
    })
}

/// No variable changes if a JVM refuses a slot that is outside the frame or not yet in use.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Variables",
    capabilities = [can_access_local_variables],
    each(debug = [Present, Absent]),
    covers = [
        "GetLocalObject", "GetLocalInt", "GetLocalLong", "GetLocalFloat", "GetLocalDouble",
        "SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat", "SetLocalDouble",
    ],
)]
fn slot_must_be_valid(vm: &Vm, debug: DebugInfo) -> Outcome {
    // `small` has an int, a long, and a long that it declares after the checkpoint.
    const LATER: i32 = 3;
    const SLOTS: i32 = 5;
    check_around(vm, move |vm, _| {
        let refuses = |slot, values: &[Value]| {
            observe_refusal(vm, &format!("slot {slot}"), (SMALL, slot), values, Code::INVALID_SLOT)
        };
        [-1, i32::MIN, SLOTS, 1 << 16].into_iter().all(|slot| refuses(slot, &ONE_OF_EACH))
            && refuses(SLOTS - 1, &[Value::Long(1), Value::Double(1.0)])
            && (debug == DebugInfo::Absent || refuses(LATER, &ONE_OF_EACH[..4]))
    })
}

/// The frame must exist, in a thread that is alive, and must not be native.
#[jvm_test(
    guest = "locals.Variables",
    capabilities = [can_access_local_variables, can_suspend],
    covers = [
        "GetLocalObject", "GetLocalInstance", "GetLocalInt", "GetLocalLong", "GetLocalFloat",
        "GetLocalDouble", "SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat",
        "SetLocalDouble",
    ],
)]
fn frame_must_be_visible(vm: &Vm) -> Outcome {
    for thread in &lifeless_threads()? {
        expect_refusal(vm, Some(thread), (0, 0), &ONE_OF_EACH, Code::THREAD_NOT_ALIVE)?;
        check_err!(vm.get_local_instance(thread, 0), THREAD_NOT_ALIVE);
    }
    for subject in [Subject::Current, Subject::Suspended] {
        subject.at_checkpoints(vm, 1, |vm, stop| {
            let (thread, count) = (stop.thread(), vm.get_frame_count(stop.thread())?);
            expect_refusal(vm, thread, (0, 0), &ONE_OF_EACH, Code::OPAQUE_FRAME)?;
            expect_refusal(vm, thread, (count, 0), &ONE_OF_EACH, Code::NO_MORE_FRAMES)?;
            check_err!(vm.get_local_instance(thread, count), NO_MORE_FRAMES);
            Ok(())
        })?;
    }
    at_dead_end(vm, |vm| {
        observe_err!(vm, vm.get_local_instance(None, -1), ILLEGAL_ARGUMENT, "receiver at depth -1");
        observe_refusal(vm, "depth -1", (-1, 0), &ONE_OF_EACH, Code::ILLEGAL_ARGUMENT);
        Ok(())
    })
}

/// From 21 on, another thread must be suspended before its variables are touched.
#[jvm_test(
    requires = "jdk >= 21",
    guest = "locals.Variables",
    capabilities = [can_access_local_variables],
    each(kind = [Platform, Virtual]),
    covers = [
        "GetLocalObject", "GetLocalInstance", "GetLocalInt", "GetLocalLong", "GetLocalFloat",
        "GetLocalDouble", "SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat",
        "SetLocalDouble",
    ],
)]
fn thread_must_be_suspended(vm: &Vm, kind: ThreadKind) -> Outcome {
    let thread = Worker::parked(vm, kind)?.thread;
    check_err!(vm.get_local_instance(&thread, 1), THREAD_NOT_SUSPENDED);
    expect_refusal(vm, Some(&thread), (1, 0), &ONE_OF_EACH, Code::THREAD_NOT_SUSPENDED)
}
