//! What a new version of a class changes and what it leaves, whether `RedefineClasses` or
//! `RetransformClasses` installs it.

mod attributes;
mod refusals;

use crate::support::compiled::Proof;
use crate::support::definer::{Define, file_of, initialize};
use crate::support::route::{Route, environment};
use crate::support::specimens::method_key;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;

/// The string that the guest's methods return, and what a revision makes of it.
pub const OLD: &str = "<old>";
pub const NEW: &str = "<new>";

pub fn nested_file(name: &str) -> Outcome<ClassFile> {
    file_of(&format!("redefinition/Versions${name}"))
}

pub fn revised(file: &ClassFile) -> ClassFile {
    file.replacing(OLD, NEW)
}

/// A version with this word for [`OLD`], and with each constant in another place.
pub fn with_moved_constants(file: &ClassFile, word: &str) -> Outcome<ClassFile> {
    let mut file = file.replacing(OLD, word);
    file.reverse_constants().map(|()| file)
}

/// The guest's class `{name}Twin`, as a version of the class `name`.
fn twin_file(name: &str) -> Outcome<ClassFile> {
    Ok(nested_file(&format!("{name}Twin"))?.replacing(&format!("{name}Twin"), name))
}

/// Every way of calling a method reaches the new version, also from a caller that had the old one
/// resolved or inlined.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_redefine_classes, can_retransform_classes],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn new_calls_run_the_new_version(vm: &Vm, tier: Tier) -> Outcome {
    let calls = vm.nested("Caller")?.method("calls")?;
    let mut current = OLD;
    for (route, next) in [(Route::Redefine, NEW), (Route::Retransform, "<newer>")] {
        for _ in 0..3 {
            check_eq!(
                calls.call::<Vec<String>>(())?,
                [current; 12],
                "the results before {route:?}"
            );
        }
        tier.prove_code(vm, &["redefinition/Versions$Caller.calls"])?;
        for name in ["Callee", "Face"] {
            route.install(vm, &vm.nested(name)?, &nested_file(name)?.replacing(OLD, next))?;
        }
        check_eq!(calls.call::<Vec<String>>(())?, [next; 12], "the results after {route:?}");
        current = next;
    }
    Ok(())
}

/// A frame that is active goes on in its old code, which has a new and obsolete id, but what it
/// calls is new. The old id names the new version, and an unchanged method is not obsolete.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_get_bytecodes, can_get_line_numbers],
    each(route = Route::BOTH, tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["IsMethodObsolete", "GetBytecodes", "GetLineNumberTable"],
)]
fn active_frames_keep_their_version(vm: &Vm, route: Route, tier: Tier) -> Outcome {
    let (class, twin) = (vm.nested("Active")?, twin_file("Active")?);
    let (entry, changed) = (class.method("unchanged")?, class.method("changed")?.id());
    for _ in 0..3 {
        entry.call::<()>(())?;
    }
    let code =
        |vm: &Vm, id| -> Outcome<_> { Ok((vm.get_bytecodes(id)?, vm.get_line_number_table(id)?)) };
    let old_code = code(vm, changed)?;
    let reached = vm.at_checkpoints(move |vm| {
        tier.prove_frames(vm, &vm.get_current_thread()?, "redefinition/Versions$Active.unchanged")?;
        route.install(vm, &class, &twin)?;
        let [running, caller] = [1, 2].map(|depth| vm.get_frame_location(None, depth));
        let running = running?.method;
        check!(running != changed, "the active frame kept its id");
        check!(vm.is_method_obsolete(running)?, "the active version is not obsolete");
        check!(!vm.is_method_obsolete(changed)?, "the original id is obsolete");
        check!(!vm.is_method_obsolete(caller?.method)?, "the unchanged caller is obsolete");
        check_eq!(method_key(vm, running)?, method_key(vm, changed)?);
        check_eq!(vm.get_method_declaring_class(running)?, class);
        check_eq!(code(vm, running)?, old_code, "the code of the obsolete version");
        check!(code(vm, changed)?.0.len() < old_code.0.len(), "the original id has the old code");
        Ok(())
    });
    let versions: Vec<String> = entry.call(())?;
    reached.only()?;
    check_eq!(versions, [OLD, OLD, NEW], "the callee, the frame, the callee");
    check_eq!(entry.call::<Vec<String>>(())?, [NEW]);
    Ok(())
}

/// A new version has its own constants, also where the old one has others that compare as equal.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    each(route = [Redefine]),
)]
fn equal_constants_are_not_the_same(vm: &Vm, route: Route) -> Outcome {
    let class = vm.nested("Zeros")?;
    check_eq!(class.call_static::<Vec<String>>("values", ())?, ["0.0"; 2]);
    route.install(vm, &class, &twin_file("Zeros")?)?;
    check_eq!(class.call_static::<Vec<String>>("values", ())?, ["-0.0"; 2], "the new constants");
    Ok(())
}

/// A method whose only change is the value of a constant is obsolete too.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_redefine_classes],
    covers = ["IsMethodObsolete", "RedefineClasses"],
)]
fn another_constant_makes_a_method_obsolete(vm: &Vm) -> Outcome {
    let (class, file) = (vm.nested("Active")?, nested_file("Active")?);
    let entry = class.method("unchanged")?;
    for (file, callee) in [(file.clone(), OLD), (revised(&file), NEW)] {
        let class = class.clone();
        let obsolete = vm.at_checkpoints(move |vm| {
            Route::Redefine.install(vm, &class, &file)?;
            Ok(vm.is_method_obsolete(vm.get_frame_location(None, 1)?.method)?)
        });
        check_eq!(entry.call::<Vec<String>>(())?, [OLD, OLD, callee]);
        check_eq!(obsolete.only()?, callee == NEW, "IsMethodObsolete with the constant {callee}");
    }
    Ok(())
}

/// A thread need not be suspended: one that calls a method in a loop comes to the new version.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_redefine_classes],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["RedefineClasses"],
)]
fn running_threads_see_the_change(vm: &Vm, tier: Tier) -> Outcome {
    let (class, file) = (vm.nested("Shape")?, nested_file("Shape")?);
    let spinner: Thread = vm.nested("Spinner")?.call_static("started", ())?;
    vm.wait_until("the loop runs", || Ok(spinner.get::<i64>("rounds")? > 1000))?;
    tier.prove_code(vm, &["redefinition/Versions$Spinner.run"])?;
    Route::Redefine.install(vm, &class, &revised(&file))?;
    vm.wait_until("the loop sees the new version", || Ok(!spinner.call::<bool>("isAlive", ())?))
}

/// Static and instance fields, tags and ids stay as they were, and no initialiser runs. The only
/// event is one `ClassFileLoadHook`.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_tag_objects],
    each(route = Route::BOTH),
)]
fn state_is_kept(vm: &Vm, route: Route) -> Outcome {
    let (class, file) = (vm.nested("Stateful")?, revised(&nested_file("Stateful")?));
    let instance: Object = class.call_static("changedInstance", ())?;
    vm.set_tag(&instance, 1 << 40)?;
    vm.set_tag(&class, 2 << 40)?;
    let ids = || -> Outcome<_> {
        let mut methods = vm.get_class_methods(&class)?;
        methods.sort();
        Ok((methods, vm.get_class_fields(&class)?, vm.get_class_status(&class)?))
    };
    let (ids_before, witness) = (ids()?, environment(route == Route::Retransform)?);
    let loads = witness.listen(|_, event: ClassLoad| Ok(Some(event.class)))?;
    let preparations = witness.listen(|_, event: ClassPrepare| Ok(Some(event.class)))?;
    // Other threads may load classes of their own meanwhile.
    witness.enable::<ClassLoad>(Some(&vm.get_current_thread()?))?;
    witness.enable::<ClassPrepare>(Some(&vm.get_current_thread()?))?;
    let hooks = witness.record(|_, event: ClassFileLoadHook| Ok(event.class_being_redefined))?;
    route.install(vm, &class, &file)?;
    check_eq!((loads.take(), preparations.take()), (vec![], vec![]), "the other class events");
    check_eq!(hooks.only()?, class);
    check_eq!(ids()?, ids_before, "the ids and the status");
    check_eq!((vm.get_tag(&instance)?, vm.get_tag(&class)?), (1 << 40, 2 << 40));
    check_eq!(
        (instance.get::<i64>("value")?, class.get_static::<i64>("counter")?),
        (-5 << 40, 7 << 40)
    );
    check_eq!([class.get_static::<String>("CONSTANT")?, class.get_static("assigned")?], [OLD; 2]);
    check_eq!(vm.get::<i32>("initialisations")?, 1);

    let dormant: Class = vm.call("dormant", ())?;
    route.install(vm, &dormant, &revised(&nested_file("Dormant")?))?;
    check_eq!(
        vm.get::<i32>("initialisations")?,
        1,
        "the count after changing an uninitialised class"
    );
    initialize(&dormant)?;
    check_eq!(dormant.get_static::<String>("assigned")?, NEW);
    Ok(())
}

/// The breakpoints of the class are cleared, even in unchanged methods; those of other classes
/// stay, and new ones can be set.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes, can_generate_breakpoint_events],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn breakpoints_are_cleared(vm: &Vm) -> Outcome {
    for route in Route::BOTH {
        let file = nested_file("Shape")?;
        let (class, other) = (file.load()?, file.load()?);
        let methods = [class.method("text")?, class.method("secret")?, other.method("text")?];
        let [changed, unchanged, elsewhere] = methods.each_ref().map(|method| method.id());
        let hits = vm.record(|_, event: Breakpoint| Ok(Some(event.method)))?;
        let run =
            || methods.iter().try_for_each(|method| method.call::<()>(())).map(|()| hits.take());
        methods.iter().try_for_each(|method| vm.set_breakpoint(method.id(), 0))?;
        check_eq!(run()?, [changed, unchanged, elsewhere]);
        route.install(vm, &class, &revised(&file))?;
        check_eq!(run()?, [elsewhere], "the hits after {route:?}");
        check_err!(vm.clear_breakpoint(unchanged, 0), NOT_FOUND);
        vm.set_breakpoint(changed, 0)?;
        check_eq!(run()?, [changed, elsewhere]);
    }
    Ok(())
}

/// A watch is on a field, not on a version of its class, so it stays.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_redefine_classes, can_generate_field_modification_events],
    covers = ["RedefineClasses"],
)]
fn field_watches_are_kept(vm: &Vm) -> Outcome {
    let class = vm.nested("Stateful")?;
    let field = class.field_id("counter")?;
    // SAFETY: the class has the field.
    unsafe { vm.raw.SetFieldModificationWatch(class.raw(), field.raw()) }?;
    let writes = vm.record(|_, event: FieldModification| Ok(Some(event.field)))?;
    class.call_static::<()>("changedInstance", ())?;
    check_eq!(writes.take(), [field], "the writes before");
    Route::Redefine.install(vm, &class, &revised(&nested_file("Stateful")?))?;
    class.call_static::<()>("changedInstance", ())?;
    check_eq!(writes.take(), [field], "the writes after");
    Ok(())
}
