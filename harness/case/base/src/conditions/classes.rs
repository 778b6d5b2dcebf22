//! Conditions that load, unload and transform classes.

use super::activity_method;
use super::heap::COLLECTING;
use crate::Assumption::{self, NoOtherAgent, NoOtherRetransformation, NoOtherTransformer};
use crate::agent::{Class, ClassStatus, Object};
use crate::protocol::CHANGED_VARIABLE;
use crate::{Agent, Condition, Family, Outcome, Provision, Round, Vm};
use std::cell::Cell;
use std::path::PathBuf;

const RETRANSFORM: &[&str] = &["can_retransform_classes"];
const RETRANSFORMING: &[Assumption] = &[NoOtherAgent, NoOtherTransformer, NoOtherRetransformation];
/// A retransformation clears the class's breakpoints.
const BREAKPOINTS: &[&str] = &["jvmti.can_generate_breakpoint_events"];

pub(super) const CONDITIONS: &[Condition] = &[
    Condition::activity("class-churn", "Classes are loaded, used and unloaded", &[], |_| {
        let churn = activity_method("loadAndUnload")?;
        Ok(Box::new(move |random| {
            Ok(churn.call::<i32>(random.is_multiple_of(3))?.unsigned_abs().into())
        }))
    })
    .breaking(COLLECTING),
    Condition::activity(
        "retransform",
        "The guest's classes are retransformed, with no change",
        RETRANSFORM,
        |vm| {
            vm.transform_classes(|_| Ok(None))?;
            retransform_guests(vm)
        },
    )
    .breaking(RETRANSFORMING)
    .ruling_out(BREAKPOINTS),
    Condition::activity(
        "retransform-changed",
        "The guest's classes get other versions, which makes their running methods obsolete",
        RETRANSFORM,
        change_guests,
    )
    .provided_with(Provision::ChangedGuests)
    .breaking(&[
        NoOtherAgent,
        NoOtherTransformer,
        NoOtherRetransformation,
        Assumption::NoObsoleteMethods,
    ])
    .ruling_out(BREAKPOINTS),
    Condition::setting("idle-transformer", "A Java agent's transformer changes nothing", |setup| {
        setup.switch_on("idle-transformer");
        setup.agents.push(Agent::java("conform.IdleTransformer"));
    })
    .counted_as(Family::WhatElseGoesOn)
    .breaking(&[NoOtherAgent, Assumption::NoOtherJavaCode]),
];

/// Those of the class path that are initialised, since a retransformation would link the others.
fn guest_classes(vm: &Vm, loader: &Object) -> Outcome<Vec<Class>> {
    let mut guests = Vec::new();
    for class in vm.get_class_loader_classes(loader)? {
        if vm.get_class_loader(&class)?.as_ref() == Some(loader)
            && vm.get_class_status(&class)?.contains(ClassStatus::INITIALIZED)
            && vm.is_modifiable_class(&class)?
            && !vm.get_class_signature(&class)?.signature.contains("conform")
        {
            guests.push(class);
        }
    }
    Ok(guests)
}

fn retransform_guests(vm: Vm) -> Outcome<Round> {
    let loader: Object = Object::find_class("conform/Activities")?.call("getClassLoader", ())?;
    Ok(Box::new(move |random| {
        let guests = guest_classes(&vm, &loader)?;
        // All at once, or some of them.
        let (step, mut chosen) = (1 + random as usize % 2, Vec::from_iter(&guests));
        chosen.rotate_left((random as usize >> 1) % guests.len().max(1));
        let chosen = Vec::from_iter(chosen.into_iter().step_by(step));
        if !chosen.is_empty() {
            vm.retransform_classes(&chosen)?;
        }
        Ok(chosen.len() as u64)
    }))
}

fn change_guests(vm: Vm) -> Outcome<Round> {
    thread_local! {
        /// Set only on the activity's thread, so that a case's own retransformations pass.
        static CHANGES: Cell<bool> = const { Cell::new(false) };
    }
    let folder = PathBuf::from(std::env::var(CHANGED_VARIABLE)?);
    vm.transform_classes(move |offer| {
        let is_due = CHANGES.get() && offer.class_being_redefined.is_some();
        let name = offer.name.as_ref().filter(|_| is_due);
        Ok(name.and_then(|name| std::fs::read(folder.join(format!("{name}.class"))).ok()))
    })?;
    let mut retransform = retransform_guests(vm)?;
    Ok(Box::new(move |random| {
        CHANGES.set(!CHANGES.get());
        retransform(random)
    }))
}
