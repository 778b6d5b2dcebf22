//! The loaded classes and what each declares, measured against class files and reflection.

mod lists;

use crate::support::definer::{Define, file_of, initialize};
use crate::support::specimens::*;
use jvm_conform_case::agent::{ClassSignature, ClassStatus, ClassVersion};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;
use jvm_conform_classes::access::{ABSTRACT, FINAL, INTERFACE, PRIVATE, PROTECTED, PUBLIC, SUPER};

const LINKED: ClassStatus = ClassStatus::VERIFIED.union(ClassStatus::PREPARED);

/// A class has the name and the generic signature of its file, and either output may be left out.
/// An array or a primitive class has its JNI signature.
#[jvm_test(covers = ["GetClassSignature"])]
fn signatures_name_each_kind_of_class(vm: &Vm) -> Outcome {
    for Specimen { class, file } in specimens()? {
        let generic = file.attributes.text("Signature", &file.pool)?;
        let expected = ClassSignature { signature: format!("L{};", file.name), generic };
        check_eq!(vm.get_class_signature(&class)?, expected);
        for (index, expected) in
            [Some(expected.signature), expected.generic].into_iter().enumerate()
        {
            // SAFETY: the reference is valid, and each output may be null.
            let call = |[name, generic]: [_; 2]| unsafe {
                vm.raw.GetClassSignature(class.raw(), name, generic)
            };
            check_eq!(only_output(vm, index, call)?, expected, "output {index} for {class:?}");
        }
    }
    let primitives = primitive_classes()?.into_iter().map(|(class, letter)| (class, letter.into()));
    for (class, signature) in primitives.chain(array_classes()?) {
        check_eq!(vm.get_class_signature(&class)?, ClassSignature { signature, generic: None });
    }
    Ok(())
}

/// JVMTI and reflection agree on which classes are interfaces or arrays, and on their loaders.
#[jvm_test(guest = "classes.Specimens", covers = ["IsInterface", "IsArrayClass", "GetClassLoader"])]
fn kind_and_loader_agree_with_reflection(vm: &Vm) -> Outcome {
    let mut classes: Vec<_> = specimens()?.into_iter().map(|specimen| specimen.class).collect();
    for element in classes.clone() {
        classes.push(vm.call("arrayOf", &element)?);
    }
    for class in classes.iter().chain(&classes_without_files()?) {
        check_eq!(
            vm.is_interface(class)?,
            class.call::<bool>("isInterface", ())?,
            "IsInterface of {class:?}"
        );
        check_eq!(
            vm.is_array_class(class)?,
            class.call::<bool>("isArray", ())?,
            "IsArrayClass of {class:?}"
        );
        let loader: Option<Object> = class.call("getClassLoader", ())?;
        check_eq!(vm.get_class_loader(class)?, loader, "the loader of {class:?}");
    }
    Ok(())
}

/// A class has the access flags that it was declared with. An array is final, no interface, and
/// as visible as its elements; a primitive class is like an array of public elements.
#[jvm_test(covers = ["GetClassModifiers"])]
fn modifiers_are_the_declared_ones(vm: &Vm) -> Outcome {
    let visibility = i32::from(PUBLIC | PRIVATE | PROTECTED);
    for Specimen { class, .. } in specimens()? {
        // A nested class has its flags in an attribute, which reflection reads.
        let expected = class.call::<i32>("getModifiers", ())? | i32::from(SUPER);
        check_eq!(
            vm.get_class_modifiers(&class)? | i32::from(SUPER),
            expected,
            "the modifiers of {class:?}"
        );
    }
    for class in classes_without_files()? {
        let expected = class.call::<i32>("getModifiers", ())? & visibility | i32::from(FINAL);
        let specified =
            vm.get_class_modifiers(&class)? & (visibility | i32::from(FINAL | INTERFACE));
        check_eq!(specified, expected, "the specified modifiers of {class:?}");
    }
    Ok(())
}

/// A top-level class has the flags of its file, but for `ACC_SUPER`. That has no meaning, and is
/// observed. From 28 on a primitive class never has it, and is abstract like an array.
#[jvm_test(covers = ["GetClassModifiers"])]
fn super_flag_is_that_of_the_file(vm: &Vm) -> Outcome {
    for name in ["java/lang/String", "classes/Definer", "java/lang/Runnable"] {
        let Specimen { class, file } = Specimen::named(name)?;
        let flags = vm.get_class_modifiers(&class)?;
        vm.observe(&format!("ACC_SUPER of {name}"), flags & i32::from(SUPER) != 0);
        check_eq!(flags | i32::from(SUPER), i32::from(file.access | SUPER), "the flags of {name}");
    }
    if vm.release() >= 28 {
        for (class, _) in primitive_classes()? {
            let flags = vm.get_class_modifiers(&class)?;
            check!(flags & i32::from(SUPER) == 0, "{class:?} has ACC_SUPER");
        }
        for class in classes_without_files()? {
            let flags = vm.get_class_modifiers(&class)?;
            check!(flags & i32::from(ABSTRACT) != 0, "{class:?} is not abstract");
        }
    }
    Ok(())
}

/// A class counts as initialised only once its initialiser has returned, and is in error only if
/// that threw. Arrays and primitive classes have one bit each.
#[jvm_test(guest = "classes.Lifecycle", covers = ["GetClassStatus"])]
fn status_follows_initialisation(vm: &Vm) -> Outcome {
    for (name, end) in [("Succeeds", ClassStatus::INITIALIZED), ("Throws", ClassStatus::ERROR)] {
        let class: Class = vm.call("load", name)?;
        check_eq!(
            vm.get_class_status(&class)? - LINKED,
            ClassStatus::empty(),
            "{name} when loaded"
        );
        let watched = class.clone();
        let meanwhile = vm.at_checkpoints(move |vm| Ok(vm.get_class_status(&watched)?));
        check_eq!(initialize(&class).is_ok(), end == ClassStatus::INITIALIZED);
        check_eq!(meanwhile.only()?, LINKED, "{name} in its initialiser");
        check_eq!(vm.get_class_status(&class)?, LINKED | end, "{name} in the end");
    }
    for (class, _) in array_classes()? {
        check_eq!(vm.get_class_status(&class)?, ClassStatus::ARRAY, "the status of {class:?}");
    }
    for (class, _) in primitive_classes()? {
        check_eq!(vm.get_class_status(&class)?, ClassStatus::PRIMITIVE, "the status of {class:?}");
    }
    Ok(())
}

/// A class that is loaded but not prepared has no lists of members or interfaces yet.
#[jvm_test(
    assumes = [LoadsOnUse],
    guest = "classes.Lifecycle",
    covers = ["GetClassStatus", "GetClassMethods", "GetClassFields", "GetImplementedInterfaces"],
)]
fn unprepared_class_has_no_members(vm: &Vm) -> Outcome {
    let prepared = vm.record(|_, event: ClassPrepare| Ok(Some(event.class)))?;
    let class: Class = vm.call("load", "Succeeds")?;
    if prepared.take().contains(&class) {
        not_applicable!("this JVM prepares a class when it loads it");
    }
    check_eq!(vm.get_class_status(&class)? - ClassStatus::VERIFIED, ClassStatus::empty());
    check_err!(vm.get_class_methods(&class), CLASS_NOT_PREPARED);
    check_err!(vm.get_class_fields(&class), CLASS_NOT_PREPARED);
    check_err!(vm.get_implemented_interfaces(&class), CLASS_NOT_PREPARED);
    Ok(())
}

/// A class lists the methods and the direct interfaces of its file, and no others.
#[jvm_test(
    assumes = [NoOtherTransformer],
    covers = ["GetClassMethods", "GetImplementedInterfaces"],
)]
fn methods_and_interfaces_are_those_of_the_file(vm: &Vm) -> Outcome {
    for specimen in specimens()? {
        let Specimen { class, file } = &specimen;
        let declared = file.methods.iter().map(|method| method.key()).collect();
        check_same_items(
            specimen.listed_methods(vm)?,
            declared,
            &format!("the methods of {class:?}"),
        )?;
        let interfaces = vm.get_implemented_interfaces(class)?;
        check_eq!(interfaces.len(), file.interfaces.len(), "the number of interfaces of {class:?}");
        for name in &file.interfaces {
            check!(interfaces.contains(&Object::find_class(name)?), "{class:?} lacks {name}");
        }
    }
    Ok(())
}

/// With the capability for it, methods are listed in the order of the class file.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [can_maintain_original_method_order],
    covers = ["GetClassMethods"],
)]
fn methods_keep_their_order(vm: &Vm) -> Outcome {
    let reversed = file_of("classes/Specimens$Instructions")?.with(|file| file.methods.reverse());
    for specimen in specimens()?.into_iter().chain([Specimen::load(reversed)?]) {
        let declared: Vec<_> = specimen.file.methods.iter().map(|method| method.key()).collect();
        check_eq!(specimen.listed_methods(vm)?, declared, "the methods of {:?}", specimen.class);
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum MethodOrder {
    Any,
    Original,
}

impl Parameter for MethodOrder {
    fn configure(self, setup: &mut Setup) {
        if self == Self::Original {
            setup.add_capability("can_maintain_original_method_order");
        }
    }
}

/// What a JVM adds to a class so that it can dispatch default and abstract methods is not listed.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "classes.Defaults",
    each(order = [Any, Original]),
    covers = ["GetClassMethods"],
)]
fn inherited_interface_methods_are_not_listed(vm: &Vm, order: MethodOrder) -> Outcome {
    Findings::of(["Top", "Middle", "Reabstracted", "Partial", "Complete", "Overriding"], |name| {
        let specimen = Specimen::named(&format!("classes/Defaults${name}"))?;
        let declared: Vec<_> = specimen.file.methods.iter().map(|method| method.key()).collect();
        let listed = specimen.listed_methods(vm)?;
        check_same_items(listed.clone(), declared.clone(), &format!("the methods of {name}"))?;
        if order == MethodOrder::Original {
            check_eq!(listed, declared, "the methods of {name}");
        }
        Ok(())
    })
}

/// Arrays and primitive classes have empty lists, and none of the information of a class file.
#[jvm_test(
    capabilities = [can_get_source_file_name, can_get_constant_pool, can_get_source_debug_extension],
    covers = [
        "GetClassMethods", "GetClassFields", "GetImplementedInterfaces", "GetSourceFileName",
        "GetClassVersionNumbers", "GetConstantPool", "GetSourceDebugExtension",
    ],
)]
fn arrays_and_primitives_have_no_class_file(vm: &Vm) -> Outcome {
    for class in &classes_without_files()? {
        check_eq!(vm.get_class_methods(class)?, [], "the methods of {class:?}");
        check_eq!(vm.get_class_fields(class)?, [], "the fields of {class:?}");
        check_eq!(vm.get_implemented_interfaces(class)?, [], "the interfaces of {class:?}");
        check_err!(vm.get_source_file_name(class), ABSENT_INFORMATION, "the source of {class:?}");
        check_err!(
            vm.get_class_version_numbers(class),
            ABSENT_INFORMATION,
            "the version of {class:?}"
        );
        check_err!(vm.get_constant_pool(class), ABSENT_INFORMATION, "the pool of {class:?}");
        check_err!(
            vm.get_source_debug_extension(class),
            ABSENT_INFORMATION,
            "the extension of {class:?}"
        );
    }
    Ok(())
}

fn check_version(vm: &Vm, Specimen { class, file }: Specimen) -> Outcome {
    let expected = ClassVersion { major: file.major.into(), minor: file.minor.into() };
    check_eq!(vm.get_class_version_numbers(&class)?, expected, "the version of {class:?}");
    Ok(())
}

/// Each class has the version numbers of its own file, whatever the JVM's are.
#[jvm_test(covers = ["GetClassVersionNumbers"])]
fn version_numbers_are_those_of_the_file(vm: &Vm) -> Outcome {
    for (major, minor) in [(45, 3), (45, 65_535), (49, 0), (45, 300)] {
        let file = ClassFile { major, minor, ..ClassFile::empty("Versioned") };
        check_version(vm, Specimen::load(file)?)?;
    }
    specimens()?.into_iter().try_for_each(|specimen| check_version(vm, specimen))
}

/// The source file's name and the debug extension are exactly the file's, or absent with them.
#[jvm_test(
    capabilities = [can_get_source_file_name, can_get_source_debug_extension],
    covers = ["GetSourceFileName", "GetSourceDebugExtension"],
)]
fn source_information_is_that_of_the_file(vm: &Vm) -> Outcome {
    let inner = Object::find_class("classes/Specimens$Declarations$Inner")?;
    check_eq!(vm.get_source_file_name(&inner)?, "Specimens.java");
    check_err!(vm.get_source_debug_extension(&inner), ABSENT_INFORMATION);
    let bare = ClassFile::empty("Bare");
    let name = format!("{UNUSUAL}.kt");
    check_eq!(
        vm.get_source_file_name(&bare.with(|file| file.set_text("SourceFile", &name)).load()?)?,
        name
    );
    // Unlike a constant, the extension may be longer than 65535 bytes.
    for text in ["x".to_owned(), format!("SMAP\n{UNUSUAL}\r\n*E\n"), "0123456789".repeat(7000)] {
        let class = bare.with(|file| file.set_debug_extension(&text)).load()?;
        let extension = vm.get_source_debug_extension(&class)?;
        check_eq!(extension.len(), text.len(), "the length of the extension");
        check_eq!(extension, text);
        check_err!(vm.get_source_file_name(&class), ABSENT_INFORMATION);
    }
    Ok(())
}
