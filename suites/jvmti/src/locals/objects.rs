//! Variables that hold objects: receivers, objects that a compiler removed, and assignability.

use super::try_to_set;
use crate::support::compiled::Proof;
use crate::support::worker::{Subject, at_dead_end, rehearse_task};
use jvm_conform_case::agent::journal;
use jvm_conform_case::agent::sys::{JNIEnv, jobject};
use jvm_conform_case::prelude::*;

/// `Receivers.natively`, which puts a native instance method below a checkpoint.
#[unsafe(no_mangle)]
extern "system" fn Java_locals_Receivers_natively(_: *mut JNIEnv, _: jobject) {
    journal::guard("Receivers.natively", || {
        Object::find_class("conform/Agent")?.call_static::<()>("checkpoint", ())
    });
}

/// `GetLocalInstance` gives each frame's own receiver, even a native method's.
#[jvm_test(
    guest = "locals.Receivers",
    capabilities = [can_access_local_variables, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["GetLocalInstance", "GetLocalObject"],
)]
fn receiver_of_each_frame(vm: &Vm, tier: Tier) -> Outcome {
    for subject in [Subject::Current, Subject::Suspended] {
        rehearse_task(vm, tier)?;
        subject.at_checkpoints(vm, 1, move |vm, stop| {
            tier.prove_frames(vm, &stop.worker, "run")?;
            let thread = stop.thread();
            check_eq!(vm.get_local_instance(thread, 1)?, vm.get::<Object>("OTHER")?);
            check_eq!(vm.get_local_instance(thread, 3)?, vm.get::<Object>("TASK")?);
            check_err!(vm.get_local_object(thread, 1, 0), OPAQUE_FRAME);
            Ok(())
        })?;
    }
    Ok(())
}

/// The first slot of a static method holds its argument. Whether a JVM refuses to give that as a
/// receiver, or one for a static native method, is observed.
#[jvm_test(
    guest = "locals.Receivers",
    capabilities = [can_access_local_variables],
    covers = ["GetLocalInstance", "GetLocalObject"],
)]
fn static_method_has_no_receiver(vm: &Vm) -> Outcome {
    Subject::Current.at_checkpoints(vm, 1, |vm, _| {
        check_eq!(vm.get_local_object(None, 2, 0)?, Some(vm.get::<Object>("OTHER")?));
        check_eq!(vm.get_local_instance(None, 3)?, vm.get::<Object>("TASK")?);
        observe_err!(vm, vm.get_local_instance(None, 2), INVALID_SLOT, "static method");
        observe_err!(vm, vm.get_local_instance(None, 0), INVALID_SLOT, "static native method");
        Ok(())
    })?;
    Ok(())
}

/// An object that never leaves its compiled method, so that it need not exist, can be read from a
/// variable all the same. It keeps one identity, and the method sees a change to it.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "locals.Confined",
    capabilities = [can_access_local_variables],
    each(tier = [C2, Graal, J9Jit], subject = [Current, Suspended]),
    covers = ["GetLocalObject", "GetLocalInstance"],
)]
fn confined_object_is_real(vm: &Vm, tier: Tier, subject: Subject) -> Outcome {
    rehearse_task(vm, tier)?;
    subject.at_checkpoints(vm, 1, move |vm, stop| {
        tier.prove_frames(vm, &stop.worker, "run")?;
        let Some(point) = vm.get_local_object(stop.thread(), 2, 1)? else {
            fail!("the variable that holds the object is null");
        };
        check_eq!((point.get::<i32>("x")?, point.get::<i64>("y")?), (7, 7 << 40), "its fields");
        check!(vm.get_local_instance(stop.thread(), 1)? == point, "the receiver is another object");
        let Some(array) = vm.get_local_object(stop.thread(), 2, 2)? else {
            fail!("the variable that holds the array is null");
        };
        check_eq!(array.elements()?, [Some(point.clone()), None], "the array");
        Ok(point.call("move", 100)?)
    })?;
    check_eq!(vm.get::<i64>("result")?, 107 + (7 << 40), "the method's result");
    Ok(())
}

/// A variable takes the objects that Java could assign to it. A JVM need not refuse the others,
/// but one that it refuses changes nothing.
#[jvm_test(
    guest = "locals.Assignments",
    capabilities = [can_access_local_variables],
    covers = ["SetLocalObject"],
)]
fn object_must_fit_the_variable(vm: &Vm) -> Outcome {
    let (types, samples): (Vec<Class>, Vec<Object>) = (vm.call("types", ())?, vm.get("SAMPLES")?);
    at_dead_end(vm, move |vm| {
        if !try_to_set(vm, None, 1, 0, &Value::Object(vm.get_local_object(None, 1, 0)?))? {
            return Ok(());
        }
        for (slot, class) in (0..).zip(&types) {
            for sample in &samples {
                let before = vm.get_local_object(None, 1, slot)?;
                let set = || vm.set_local_object(None, 1, slot, sample);
                if sample.is_instance_of(class)? {
                    set()?;
                    check_eq!(vm.get_local_object(None, 1, slot)?.as_ref(), Some(sample));
                } else if observe_err!(vm, set(), TYPE_MISMATCH, "{sample:?} as {class:?}") {
                    check_eq!(vm.get_local_object(None, 1, slot)?, before, "a refusal's effect");
                }
            }
        }
        Ok(())
    })
}
