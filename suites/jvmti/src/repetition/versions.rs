//! Versions of a class that are transformed, compiled and dropped again and again.

use super::{SHORT_BATCH, TRACKED, check_level_in_batches};
use crate::life_cycles::MORTAL;
use crate::support::definer::{Define, file_of, new_loader};
use jvm_conform_case::prelude::*;

/// What a JVM keeps of a transformed class, for its next retransformation, goes with the class or
/// the version, and also where the class is refused.
#[jvm_test(
    requires = "vm.hotspot & gc.serial & (jdk == 8 | module.jdk.management) & flag.NativeMemoryTracking",
    assumes = [NoOtherAgent, NoOtherJavaCode, Unset("ClassUnloading")],
    guest = "repetition.Gauges",
    flags = [TRACKED],
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["ClassFileLoadHook", "RetransformClasses", "RedefineClasses"],
)]
fn transformations_leave_nothing_behind(vm: &Vm) -> Outcome {
    let file = file_of(MORTAL)?;
    vm.transform_classes(|event| {
        Ok((event.name.as_deref() == Some(MORTAL)).then(|| event.class_data.clone()))
    })?;
    let (class, bytes) = (file.load()?, file.to_bytes());
    let (cut, name) = (&bytes[..bytes.len() - 1], MORTAL.replace('/', "."));
    let refused_load = || -> Outcome {
        check!(new_loader()?.call::<Object>("define", (&*name, cut)).is_err(), "it was accepted");
        Ok(())
    };
    let refused_version = || -> Outcome {
        check!(vm.redefine_classes(&[(&class, cut)]).is_err(), "it was accepted");
        Ok(())
    };
    check_level_in_batches(
        vm,
        SHORT_BATCH,
        vec![
            ("a load", Box::new(|| file.load().map(drop))),
            ("a retransformation", Box::new(|| Ok(vm.retransform_classes(&[&class])?))),
            ("a redefinition", Box::new(|| Ok(vm.redefine_classes(&[(&class, &bytes)])?))),
            ("a refused load", Box::new(refused_load)),
            ("a refused redefinition", Box::new(refused_version)),
        ],
    )
}

const PROFILED: &str = "repetition/Profiled";

/// The code and the profiles of a version go with it, whether it is replaced or unloaded. Before 20
/// HotSpot frees code only when it runs short, so no slope can be judged there.
#[jvm_test(
    requires = "vm.hotspot & jdk >= 20 & compiler.c1 & gc.serial & module.jdk.management & flag.NativeMemoryTracking",
    assumes = [NoOtherAgent, NoOtherJavaCode, Unset("ClassUnloading")],
    guest = "repetition.Gauges",
    flags = [
        "-XX:NativeMemoryTracking=summary", "-XX:+UseSerialGC", "-Xmx64m",
        "-Xcomp", "-XX:+TieredCompilation", "-XX:TieredStopAtLevel=3",
        "-XX:CompileCommand=quiet", format!("-XX:CompileCommand=compileonly,{PROFILED}.*"),
    ],
    capabilities = [can_redefine_classes, can_generate_compiled_method_load_events],
    covers = ["RedefineClasses"],
)]
fn compiled_versions_leave_nothing_behind(vm: &Vm) -> Outcome {
    let file = file_of(PROFILED)?;
    let (class, bytes) = (file.load()?, file.to_bytes());
    let call = |class: &Class| -> Outcome {
        check_eq!(class.call_static::<i32>("sum", ())?, 36, "the result");
        Ok(())
    };
    let replace = || {
        vm.redefine_classes(&[(&class, &bytes)])?;
        call(&class)
    };
    check_level_in_batches(
        vm,
        SHORT_BATCH,
        vec![("a version", Box::new(replace)), ("a class", Box::new(|| call(&file.load()?)))],
    )?;
    // The event makes ids, which stay. So it is on only now.
    let last = file.load()?;
    call(&last)?;
    let compiled = vm.record(|_, load: CompiledMethodLoad| Ok(Some(load.method)))?;
    vm.generate_events(CompiledMethodLoad::KIND.number)?;
    if !compiled.take().contains(&last.method("sum")?.id()) {
        skip!("the versions were not compiled");
    }
    Ok(())
}
