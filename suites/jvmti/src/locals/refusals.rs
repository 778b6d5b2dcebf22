//! The errors of the functions for local variables.

use super::{HOLD, SMALL, check_values, get, set, variables};
use crate::early_return::widened;
use crate::frames::worker::{Subject, ThreadKind, Worker, lifeless_threads};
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
    for value in values {
        let reading = get(vm, thread, depth, slot, value).err().and_then(|error| error.code());
        check_eq!(reading, Some(code), "the error of reading slot {slot} like {value:?}");
        let setting = set(vm, thread, depth, slot, value).err().and_then(|error| error.code());
        check_eq!(setting, Some(code), "the error of setting slot {slot} to {value:?}");
    }
    Ok(())
}

/// A variable is reached only by the functions for its type, and a refused change leaves it as it
/// was.
#[jvm_test(
    guest = "locals.Variables",
    capabilities = [can_access_local_variables],
    covers = [
        "GetLocalObject", "GetLocalInt", "GetLocalLong", "GetLocalFloat", "GetLocalDouble",
        "SetLocalObject", "SetLocalInt", "SetLocalLong", "SetLocalFloat", "SetLocalDouble",
    ],
)]
fn type_must_match(vm: &Vm) -> Outcome {
    let all = variables(vm)?;
    Subject::Current.at_checkpoints(vm, 1, move |vm, _| {
        for variable in &all {
            let mut wrong = ONE_OF_EACH.to_vec();
            wrong.retain(|value| discriminant(value) != discriminant(&widened(&variable.value)));
            if matches!(variable.value, Value::Object(_)) {
                // The references come last, where there is no second slot for a wide number.
                wrong.retain(|value| !matches!(value, Value::Long(_) | Value::Double(_)));
            }
            expect_refusal(vm, None, (HOLD, variable.slot), &wrong, Code::TYPE_MISMATCH)?;
        }
        check_values(vm, None, HOLD, &all)
    })?;
    Ok(())
}

/// Even without a table of variables, a reference is not taken for a number, nor the reverse.
#[jvm_test(
    guest = "locals.Variables",
    capabilities = [can_access_local_variables],
    each(debug = [Absent]),
    covers = ["GetLocalObject", "GetLocalInt", "GetLocalFloat", "SetLocalObject", "SetLocalInt"],
)]
fn reference_is_no_number(vm: &Vm, debug: DebugInfo) -> Outcome {
    Subject::Current.at_checkpoints(vm, 1, |vm, _| {
        let numbers = [Value::Int(0), Value::Float(0.0)];
        expect_refusal(vm, None, (HOLD, 0), &numbers, Code::TYPE_MISMATCH)?;
        expect_refusal(vm, None, (SMALL, 0), &[Value::Object(None)], Code::TYPE_MISMATCH)
    })?;
    Ok(())
}

/// A slot outside the frame is invalid, and so is one that holds no variable at this point.
#[jvm_test(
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
    Subject::Current.at_checkpoints(vm, 1, move |vm, _| {
        for slot in [-1, i32::MIN, SLOTS, 1 << 16] {
            expect_refusal(vm, None, (SMALL, slot), &ONE_OF_EACH, Code::INVALID_SLOT)?;
        }
        let wide = [Value::Long(1), Value::Double(1.0)];
        expect_refusal(vm, None, (SMALL, SLOTS - 1), &wide, Code::INVALID_SLOT)?;
        if debug == DebugInfo::Present {
            expect_refusal(vm, None, (SMALL, LATER), &ONE_OF_EACH[..4], Code::INVALID_SLOT)?;
        }
        Ok(())
    })?;
    Ok(())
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
            expect_refusal(vm, thread, (-1, 0), &ONE_OF_EACH, Code::ILLEGAL_ARGUMENT)?;
            expect_refusal(vm, thread, (count, 0), &ONE_OF_EACH, Code::NO_MORE_FRAMES)?;
            check_err!(vm.get_local_instance(thread, -1), ILLEGAL_ARGUMENT);
            check_err!(vm.get_local_instance(thread, count), NO_MORE_FRAMES);
            Ok(())
        })?;
    }
    Ok(())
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
