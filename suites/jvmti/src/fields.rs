//! Fields: their order, names, flags and declaring classes.

use crate::support::specimens::{Specimen, only_output, specimens};
use jvm_conform_case::prelude::*;

/// The access flags that a field can have in a class file.
const FIELD_FLAGS: i32 = 0x50df;

/// A class lists the fields of its file in the file's order, each with the file's name,
/// signatures and flags.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [can_get_synthetic_attribute],
    covers = [
        "GetClassFields", "GetFieldName", "GetFieldDeclaringClass", "GetFieldModifiers",
        "IsFieldSynthetic",
    ],
)]
fn fields_are_those_of_the_file(vm: &Vm) -> Outcome {
    for Specimen { class, file } in &specimens()? {
        let ids = vm.get_class_fields(class)?;
        check_eq!(ids.len(), file.fields.len(), "the number of fields of {class:?}");
        for (id, field) in ids.into_iter().zip(&file.fields) {
            let label = format!("{}.{}", file.name, field.name);
            check_eq!(vm.get_field_name(class, id)?, field.names(&file.pool)?, "{label}");
            check_eq!(vm.get_field_declaring_class(class, id)?, *class, "the class of {label}");
            check_eq!(
                vm.is_field_synthetic(class, id)?,
                field.is_synthetic(),
                "IsFieldSynthetic of {label}"
            );
            // A JVM may turn the attribute into the flag.
            if field.attributes.get("Synthetic").is_none() {
                check_eq!(
                    vm.get_field_modifiers(class, id)? & FIELD_FLAGS,
                    i32::from(field.access),
                    "the flags of {label}"
                );
            }
        }
    }
    Ok(())
}

/// The modifiers have no bits but the access flags.
#[jvm_test(covers = ["GetFieldModifiers"])]
fn modifiers_have_no_other_bits(vm: &Vm) -> Outcome {
    let mut findings = Findings::default();
    for Specimen { class, file } in &specimens()? {
        for id in vm.get_class_fields(class)? {
            let name = vm.get_field_name(class, id)?.name;
            let others = vm.get_field_modifiers(class, id)? & !FIELD_FLAGS;
            findings.rule(&format!("bits {others:#x}"), || {
                check!(others == 0, "the field {name} of {} has the bits {others:#x}", file.name);
                Ok(())
            });
        }
    }
    findings.verdict()
}

/// Asked through a subclass, a field is still that of the superclass or interface that declares
/// it, even where the subclass hides it. JNI and JVMTI use the same ids.
#[jvm_test(
    guest = "fields.Inheritance",
    covers = ["GetFieldDeclaringClass", "GetFieldName", "GetFieldModifiers", "GetClassFields"],
)]
fn inherited_fields_keep_their_declaration(vm: &Vm) -> Outcome {
    let child = vm.nested("Child")?;
    for (owner, name, signature, modifiers) in [
        ("Constants", "SHARED", "Ljava/lang/Object;", 0x19),
        ("Grandparent", "oldest", "B", 0x4),
        ("Grandparent", "counter", "J", 0x48),
        ("Parent", "hidden", "I", 0x1),
        ("Child", "hidden", "D", 0x80),
    ] {
        let owner = vm.nested(owner)?;
        let id = owner.field_id(name)?;
        check!(vm.get_class_fields(&owner)?.contains(&id), "{owner:?} does not list {name}");
        check_eq!(vm.get_field_declaring_class(&child, id)?, owner, "the class of {name}");
        let names = vm.get_field_name(&child, id)?;
        check_eq!((&*names.name, &*names.signature), (name, signature));
        check_eq!(vm.get_field_modifiers(&child, id)?, modifiers, "the flags of {name}");
    }
    Ok(())
}

/// Each of a field's name, signature and generic signature can be asked for alone.
#[jvm_test(guest = "fields.Inheritance", covers = ["GetFieldName"])]
fn each_output_is_optional(vm: &Vm) -> Outcome {
    let class = vm.nested("Parent")?;
    for (field, signature, generic) in [
        ("names", "Ljava/util/List;", Some("Ljava/util/List<Ljava/lang/String;>;")),
        ("hidden", "I", None),
    ] {
        let id = class.field_id(field)?;
        for (index, expected) in [Some(field), Some(signature), generic].into_iter().enumerate() {
            // SAFETY: the class has the field, and each output may be null.
            let text = only_output(vm, index, |[name, signature, generic]| unsafe {
                vm.raw.GetFieldName(class.raw(), id.raw(), name, signature, generic)
            })?;
            check_eq!(text.as_deref(), expected, "output {index} for {field}");
        }
    }
    Ok(())
}
