//! Asking about classes and methods that are being loaded, linked, redefined or unloaded.

use crate::life_cycles::method_ids::KeptId;
use crate::support::definer::file_of;
use crate::support::specimens::{constant_pool, occurrences};
use jvm_conform_case::agent::ClassStatus;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, MethodCode, disassemble};
use jvm_conform_races::Transition::ClassLife;
use jvm_conform_races::{Operation, Race};
use std::collections::VecDeque;

/// The class has the methods of its file. Those of a class that nobody redefines have its code too.
fn check_methods(vm: &Vm, class: &Class, file: &ClassFile, is_constant: bool) -> Outcome {
    let before = vm.get_class_status(class)?;
    let methods = match vm.get_class_methods(class) {
        Err(error) if error.code() == Some(Code::CLASS_NOT_PREPARED) => {
            check!(!before.contains(ClassStatus::PREPARED), "{error} for a prepared class");
            return Ok(());
        }
        methods => methods?,
    };
    check_eq!(methods.len(), file.methods.len(), "the number of methods");
    for method in methods {
        let name = vm.get_method_name(method)?.name;
        let Some(declared) = file.methods.iter().find(|it| it.name == name) else {
            fail!("the class has a method {name}, which its file lacks");
        };
        check!(vm.get_method_declaring_class(method)? == *class, "{name} is another class's");
        let code = MethodCode::of(declared, &file.pool)?.expect("each has code");
        let lines = |table: Vec<agent::LineNumber>| table.into_iter().map(|it| it.line_number);
        let has_its_lines = lines(vm.get_line_number_table(method)?).eq(lines(code.lines()?));
        check!(has_its_lines, "{name} has other lines than in its file");
        if is_constant {
            // The indices are those of the pool that the JVM gives.
            let own = disassemble(&vm.get_bytecodes(method)?, &constant_pool(vm, class)?)?;
            let due = disassemble(&code.bytecodes, &file.pool)?;
            // Other cases judge which of the two a JVM gives, so that this hides no race.
            let plain = |code| format!("{code:?}").replace("Invokespecial", "Invokevirtual");
            match vm.is_hotspot()? {
                true => check_eq!(own, due, "the code of {name}"),
                false => check_eq!(plain(own), plain(due), "the code of {name}"),
            }
        }
    }
    let after = vm.get_class_status(class)?;
    check!(after.contains(before), "a class's status went from {before:?} to {after:?}");
    Ok(())
}

/// A list of classes has each that was loaded before once, and only classes that can be asked
/// about. A class is what its file says, at each stage of its life.
#[jvm_test(
    capabilities = [can_get_bytecodes, can_get_constant_pool, can_get_line_numbers],
    assumes = [NoOtherTransformer],
    each(race = Operation::CLASSES.races()),
    covers = ["GetLoadedClasses", "GetClassLoaderClasses", "GetClassStatus", "GetClassMethods", "GetBytecodes"],
)]
fn class_is_what_its_file_says(vm: &Vm, race: Race) -> Outcome {
    let files = [file_of("races/Steps$Passing")?, file_of("races/Course$Shifting")?];
    let shifting = vm.nested("Shifting")?;
    race.run(vm, |round| {
        let passing = round.passing()?;
        check_methods(vm, &passing, &files[0], true)?;
        check_methods(vm, &shifting, &files[1], false)?;
        let listed = match round.number % 32 {
            0 => vm.get_loaded_classes()?,
            _ => vm.get_class_loader_classes(&vm.get_class_loader(&passing)?)?,
        };
        let count = |class: &Class| occurrences(class, &listed);
        check_eq!(count(&passing), 1, "how often a class that was just loaded is listed");
        check_eq!(count(&shifting), usize::from(round.number % 32 == 0), "an old class's count");
        listed.iter().try_for_each(|class| Ok(vm.get_class_signature(class).map(drop)?))
    })
}

/// While a class is being unloaded, each function answers for its methods as before or calls their
/// ids invalid. The specification leaves this undefined, but HotSpot has promised it to profilers.
#[jvm_test(
    requires = "vm.hotspot",
    assumes = [NoOtherTransformer, Unset("ClassUnloading")],
    each(race = Collector::RECLAIMING.map(|gc| Race::new(Operation::CLASSES, ClassLife).under(gc))),
    capabilities = [can_get_bytecodes, can_get_line_numbers, can_access_local_variables, can_get_synthetic_attribute],
    covers = ["GetMethodDeclaringClass", "GetMethodName"],
)]
fn kept_method_id_is_right_or_invalid(vm: &Vm, race: Race) -> Outcome {
    let mut kept = VecDeque::new();
    race.run(vm, |round| {
        let class = round.passing()?;
        if vm.get_class_status(&class)?.contains(ClassStatus::PREPARED) {
            kept.push_back(KeptId::of(vm, vm.get_class_methods(&class)?[0])?);
        }
        // Asking for its class may keep that alive, so most are left alone for a while.
        if kept.len() > 8
            && let Some(oldest) = kept.pop_front()
            && !oldest.is_gone(vm)?
        {
            kept.push_back(oldest);
        }
        Ok(())
    })
}
