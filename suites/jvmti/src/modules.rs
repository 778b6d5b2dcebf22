//! Finding modules and extending them, measured against `java.lang.Module`.

use crate::support::definer::{Define, file_of, new_loader};
use crate::support::specimens::occurrences;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;

/// Each module of the guest's layer has the packages `NAME.api` and `NAME.inner`.
fn modules<const N: usize>(vm: &Vm, names: [&str; N]) -> Outcome<[Object; N]> {
    let modules =
        names.iter().map(|name| vm.call("module", *name)).collect::<Result<Vec<Object>, _>>()?;
    Ok(modules.try_into().expect("there is a module for each name"))
}

fn unnamed(vm: &Vm) -> agent::Result<Object> {
    vm.guest()?.call("getModule", ())
}

fn check_listed_once<'a>(
    modules: impl Iterator<Item = &'a Object>,
    list: &[Object],
    which: &str,
) -> Outcome {
    for module in modules {
        let (name, count) = (module.call::<String>("toString", ())?, occurrences(module, list));
        check!(count == 1, "the {which} list has {count} entries for {name}");
    }
    Ok(())
}

/// The list has each module of each layer once, and the unnamed module of each loader. Deleting
/// its references, which are local ones, does not harm the next list.
#[jvm_test(requires = "jdk >= 9", guest = "modules.Layer", covers = ["GetAllModules"])]
fn all_modules_are_listed_once(vm: &Vm) -> Outcome {
    let mut due: Vec<Object> = vm.call("knownModules", ())?;
    let before = vm.get_all_modules()?;
    check_listed_once(due.iter().chain(&before), &before, "first")?;
    let class = ClassFile::empty("Stranger").load()?;
    due.push(class.call("getModule", ())?);
    let listed = vm.get_all_modules()?;
    check_listed_once(due.iter().chain(&before).chain(&listed), &listed, "second")?;
    let named = listed
        .iter()
        .map(|module| module.call::<bool>("isNamed", ()))
        .collect::<Result<Vec<_>, _>>()?;
    check_within!(
        named.iter().filter(|named| !**named).count(),
        5..,
        "the number of unnamed modules"
    );
    Ok(())
}

/// A package belongs to a named module only in the loader that the module is defined to.
#[jvm_test(requires = "jdk >= 9", guest = "modules.Layer", covers = ["GetNamedModule"])]
fn package_leads_to_its_module(vm: &Vm) -> Outcome {
    let [first, second] = modules(vm, ["first", "second"])?;
    let base: Object = Object::find_class("java/lang/Object")?.call("getModule", ())?;
    let (own, other) = (vm.get::<Object>("LOADER")?, new_loader()?);
    let system: Object = vm.guest()?.call("getClassLoader", ())?;
    for (loader, package, expected) in [
        (Some(&own), "first/api", Some(&first)),
        (Some(&own), "first/inner", Some(&first)),
        (Some(&own), "second/api", Some(&second)),
        (None, "java/lang", Some(&base)),
        (None, "java/util/concurrent/atomic", Some(&base)),
        (Some(&own), "first", None),
        (Some(&own), "first/api/deeper", None),
        (Some(&own), "java/lang", None),
        (Some(&other), "first/api", None),
        (Some(&system), "modules", None),
        (Some(&system), "", None),
        (None, "first/api", None),
        (None, "java.lang", None),
        (None, "", None),
    ] {
        check_eq!(
            vm.get_named_module(loader, package)?.as_ref(),
            expected,
            "the module of {package:?} in {loader:?}"
        );
    }
    // The text of the parameter promises this error.
    check_err!(vm.get_named_module(&first, "first/api"), ILLEGAL_ARGUMENT);
    Ok(())
}

/// A module comes to read the one that it is given and no other, and is not read in return.
#[jvm_test(requires = "jdk >= 9", guest = "modules.Layer", covers = ["AddModuleReads", "IsModifiableModule"])]
fn reads_can_be_added(vm: &Vm) -> Outcome {
    let ([first, second, third], unnamed) =
        (modules(vm, ["first", "second", "third"])?, unnamed(vm)?);
    check!(vm.is_modifiable_module(&unnamed)?, "an unnamed module is not modifiable");
    require_modifiable(vm, &first)?;
    let reads = || -> agent::Result<[bool; 4]> {
        let can_read = |from: &Object, to: &Object| from.call("canRead", to);
        Ok([
            can_read(&first, &second)?,
            can_read(&first, &unnamed)?,
            can_read(&first, &third)?,
            can_read(&second, &first)?,
        ])
    };
    vm.add_module_reads(&unnamed, &first)?;
    check_eq!(reads()?, [false; 4]);
    vm.add_module_reads(&first, &second)?;
    check_eq!(reads()?, [true, false, false, false]);
    vm.add_module_reads(&first, &unnamed)?;
    check_eq!(reads()?, [true, true, false, false]);
    Ok(())
}

/// A JVM may refuse to modify a named module, but then has to say so in both ways.
fn require_modifiable(vm: &Vm, module: &Object) -> Outcome {
    if !vm.is_modifiable_module(module)? {
        check_err!(vm.add_module_reads(module, module), UNMODIFIABLE_MODULE);
        not_applicable!("this JVM does not modify named modules");
    }
    Ok(())
}

/// Exporting and opening concern one package and one other module. Only opening allows deep
/// reflection. An unnamed or open module needs neither. Whether a foreign package is refused is
/// observed.
#[jvm_test(requires = "jdk >= 9", guest = "modules.Layer", covers = ["AddModuleExports", "AddModuleOpens"])]
fn packages_can_be_exported_and_opened(vm: &Vm) -> Outcome {
    let [first, second, third, open] = modules(vm, ["first", "second", "third", "open"])?;
    let unnamed = unnamed(vm)?;
    require_modifiable(vm, &first)?;
    let access = || -> agent::Result<Vec<String>> {
        let targets = [&second, &third, &unnamed];
        targets.into_iter().map(|target| vm.call("access", (&first, target))).collect()
    };
    check_eq!(access()?, ["none none"; 3]);
    vm.add_module_exports(&first, "first.api", &second)?;
    check_eq!(access()?, ["exported none", "none none", "none none"]);
    vm.add_module_opens(&first, "first.inner", &third)?;
    check_eq!(access()?, ["exported none", "none open", "none none"]);
    vm.add_module_opens(&first, "first.api", &second)?;
    vm.add_module_exports(&first, "first.inner", &unnamed)?;
    check_eq!(access()?, ["open none", "none open", "none exported"]);
    for (module, package) in [(&unnamed, "modules"), (&open, "open.api")] {
        vm.add_module_exports(module, package, &second)?;
        vm.add_module_opens(module, package, &second)?;
    }
    check_eq!(vm.call::<String>("access", (&open, &third))?, "open open");
    for package in ["second.api", "first", "missing", ""] {
        let export = || vm.add_module_exports(&first, package, &second);
        observe_err!(vm, export(), ILLEGAL_ARGUMENT, "AddModuleExports(pkg_name={package:?})");
        let open = || vm.add_module_opens(&first, package, &second);
        observe_err!(vm, open(), ILLEGAL_ARGUMENT, "AddModuleOpens(pkg_name={package:?})");
    }
    Ok(())
}

/// A module comes to use a service, or to provide one that `ServiceLoader` then finds. For an
/// unnamed module neither has an effect.
#[jvm_test(requires = "jdk >= 9", guest = "modules.Layer", covers = ["AddModuleUses", "AddModuleProvides"])]
fn services_can_be_used_and_provided(vm: &Vm) -> Outcome {
    let ([first, second], unnamed) = (modules(vm, ["first", "second"])?, unnamed(vm)?);
    require_modifiable(vm, &first)?;
    let (service, other) =
        (Object::find_class("java/lang/Runnable")?, Object::find_class("java/lang/Cloneable")?);
    let uses = || -> agent::Result<[bool; 3]> {
        Ok([
            first.call("canUse", &service)?,
            first.call("canUse", &other)?,
            second.call("canUse", &service)?,
        ])
    };
    vm.add_module_uses(&unnamed, &service)?;
    check_eq!(uses()?, [false; 3]);
    vm.add_module_uses(&first, &service)?;
    check_eq!(uses()?, [true, false, false]);

    let providers = |service: &Class| vm.call::<Vec<String>>("providers", service);
    vm.add_module_provides(&unnamed, &service, &vm.nested("Provider")?)?;
    check_eq!(providers(&service)?, [""; 0]);
    let file = file_of("modules/Layer$Provider")?
        .replacing("modules/Layer$Provider", "second/inner/Provider");
    vm.add_module_provides(&second, &service, &file.define_in(&vm.get("LOADER")?)?)?;
    check_eq!(providers(&service)?, ["second.inner.Provider"]);
    check_eq!(providers(&other)?, [""; 0]);
    Ok(())
}

/// Exporting or opening a package to anything but a module gives `INVALID_MODULE`, as the text of
/// that parameter promises. `universal_errors` observes the other parameters.
#[jvm_test(requires = "jdk >= 9", guest = "modules.Layer", covers = ["AddModuleExports", "AddModuleOpens"])]
fn other_objects_are_refused(vm: &Vm) -> Outcome {
    let ([module], class) = (modules(vm, ["first"])?, vm.nested("Provider")?);
    check_err!(vm.add_module_exports(&module, "first.api", &class), INVALID_MODULE);
    check_err!(vm.add_module_opens(&module, "first.api", &class), INVALID_MODULE);
    Ok(())
}
