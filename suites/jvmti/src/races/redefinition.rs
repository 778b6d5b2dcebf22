//! Redefining and retransforming classes that other threads use.

use crate::support::definer::bytes_of;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;
use jvm_conform_races::Transition::Redefinition;
use jvm_conform_races::{Operation, Race, Versions};

/// Once `RedefineClasses` has returned, each new call on any thread runs the new version. A class
/// that is retransformed or redefined as it is, at whatever stage of its life, works as before.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    assumes = [NoOtherTransformer],
    each(race = Operation::REDEFINITION.races()),
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn new_version_holds_on_each_thread(vm: &Vm, race: Race) -> Outcome {
    let (versions, passing) = (Versions::of(vm, "Versioned")?, bytes_of("races/Steps$Passing")?);
    let (own_call, demand) = (versions.class.method("version")?, vm.method("demand")?);
    // A transition may be changing these too.
    let (shifting, course) = (vm.nested("Shifting")?, vm.guest()?);
    race.run(vm, |round| {
        match round.number % 4 {
            0 => vm.redefine_classes(&[(&round.passing()?, &passing)])?,
            1 => vm.retransform_classes(&[&round.passing()?])?,
            3 => vm.retransform_classes(&[&round.passing()?, &shifting, &course])?,
            _ => {
                let version = versions.install(vm, round.number)?;
                demand.call::<()>(version)?;
                check_eq!(own_call.call::<i32>(())?, version, "the version after a redefinition");
                round.await_lap(round.begun()? + 1)?;
            }
        }
        Ok(())
    })
}

/// A class that one agent has transformed, and that another keeps redefining, is offered whole in
/// each retransformation.
#[jvm_test(
    capabilities = [can_retransform_classes],
    each(race = Operation::REDEFINITION.against(&[Redefinition])),
    covers = ["RetransformClasses", "ClassFileLoadHook"],
)]
fn transformed_class_is_offered_whole(vm: &Vm, race: Race) -> Outcome {
    let versions = Versions::of(vm, "Shifting")?;
    let (class, own) = (versions.class.clone(), versions.nth(0).1);
    let offers = Recorder::new("offers");
    let (writer, changing) = (offers.clone(), class.clone());
    vm.transform_classes(move |event| {
        let is_due = event.class_being_redefined.as_ref() == Some(&changing);
        Ok(is_due.then(|| {
            writer.push(ClassFile::parse(&event.class_data).is_ok());
            own.clone()
        }))
    })?;
    race.run(vm, |_| {
        vm.retransform_classes(&[&class])?;
        check!(!offers.take().contains(&false), "what was offered is no class file");
        Ok(())
    })
}
