//! Methods: their names, flags, sizes, bytecodes and tables, measured against class files.

use crate::support::compiled::Proof;
use crate::support::specimens::{Specimen, guest_specimens, only_output, specimens};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::access::{NATIVE, STATIC};
use jvm_conform_classes::{Member, disassemble};

/// The slots of the receiver and the parameters.
fn argument_slots(method: &Member) -> i32 {
    let mut letters = method.descriptor.chars().skip(1).take_while(|letter| *letter != ')');
    let mut slots = i32::from(method.access & STATIC == 0);
    while let Some(first) = letters.next() {
        slots += if matches!(first, 'J' | 'D') { 2 } else { 1 };
        let element =
            if first == '[' { letters.find(|letter| *letter != '[') } else { Some(first) };
        if element == Some('L') {
            letters.find(|letter| *letter == ';');
        }
    }
    slots
}

/// Each method has the name, the signatures and the flags of the class file.
#[jvm_test(
    capabilities = [can_get_synthetic_attribute],
    covers = [
        "GetMethodName", "GetMethodDeclaringClass", "GetMethodModifiers", "IsMethodNative",
        "IsMethodSynthetic", "IsMethodObsolete",
    ],
)]
fn declarations_are_those_of_the_file(vm: &Vm) -> Outcome {
    for specimen in specimens()? {
        for (method, id, label) in specimen.methods(vm)? {
            check_eq!(vm.get_method_name(id)?, method.names(&specimen.file.pool)?, "{label}");
            check_eq!(vm.get_method_declaring_class(id)?, specimen.class, "the class of {label}");
            check_eq!(
                vm.is_method_native(id)?,
                method.access & NATIVE != 0,
                "IsMethodNative of {label}"
            );
            check_eq!(
                vm.is_method_synthetic(id)?,
                method.is_synthetic(),
                "IsMethodSynthetic of {label}"
            );
            check!(!vm.is_method_obsolete(id)?, "{label} is obsolete");
            // A JVM may turn the attribute into the flag.
            if method.attributes.get("Synthetic").is_none() {
                check_eq!(
                    vm.get_method_modifiers(id)?,
                    i32::from(method.access),
                    "the flags of {label}"
                );
            }
        }
    }
    Ok(())
}

/// The id that JNI gives for an inherited method belongs to the class or interface that declares
/// it. Each of its name, signature and generic signature can be asked for alone.
#[jvm_test(guest = "classes.Defaults", covers = ["GetMethodDeclaringClass", "GetMethodName", "GetClassMethods"])]
fn ids_from_jni_name_the_declaration(vm: &Vm) -> Outcome {
    for (method, owner, signature, generic) in [
        ("given", "Top", "(Ljava/lang/Object;)V", Some("<T:Ljava/lang/Object;>(TT;)V")),
        ("own", "Partial", "()V", None),
        ("open", "Complete", "()V", None),
    ] {
        let (id, owner) = (vm.nested("Complete")?.method(method)?.id(), vm.nested(owner)?);
        check_eq!(vm.get_method_declaring_class(id)?, owner, "the class of {method}");
        check!(vm.get_class_methods(&owner)?.contains(&id), "{owner:?} does not list {method}");
        for (index, expected) in [Some(method), Some(signature), generic].into_iter().enumerate() {
            // SAFETY: the id is valid, and each output may be null.
            let text = only_output(vm, index, |[name, signature, generic]| unsafe {
                vm.raw.GetMethodName(id.raw(), name, signature, generic)
            })?;
            check_eq!(text.as_deref(), expected, "output {index} for {method}");
        }
    }
    Ok(())
}

/// A method has the slots and the length of its code. Longs and doubles take two slots.
#[jvm_test(
    assumes = [NoOtherTransformer],
    covers = ["GetMaxLocals", "GetArgumentsSize", "GetMethodLocation"],
)]
fn sizes_are_those_of_the_file(vm: &Vm) -> Outcome {
    for specimen in specimens()? {
        for (method, id, label) in specimen.methods(vm)? {
            if method.access & NATIVE == 0 {
                check_eq!(
                    vm.get_arguments_size(id)?,
                    argument_slots(method),
                    "the arguments of {label}"
                );
            }
        }
        for (code, id, label) in specimen.bodies(vm)? {
            check_eq!(vm.get_max_locals(id)?, i32::from(code.max_locals), "the slots of {label}");
            let last = code.bytecodes.len() as i64 - 1;
            check_eq!(vm.get_method_location(id)?, (0, last), "the locations of {label}");
        }
    }
    Ok(())
}

/// The tables of lines and of local variables are those of the class file, or absent with them.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [can_get_line_numbers, can_access_local_variables],
    each(debug = [Present, Absent]),
    covers = ["GetLineNumberTable", "GetLocalVariableTable"],
)]
fn tables_are_those_of_the_file(vm: &Vm, debug: DebugInfo) -> Outcome {
    let id = Object::find_class("classes/Specimens$Instructions")?.method("scopes")?.id();
    check_eq!(vm.get_local_variable_table(id).is_ok(), debug == DebugInfo::Present);
    for specimen in specimens()? {
        specimen.check_line_numbers(vm)?;
        specimen.check_local_variables(vm)?;
    }
    Ok(())
}

/// The bytecodes, read with the constant pool, are the class file's instructions, however the JVM
/// has rewritten them to run them.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "classes.Specimens",
    capabilities = [can_get_bytecodes, can_get_constant_pool],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["GetBytecodes", "GetConstantPool"],
)]
fn bytecodes_are_those_of_the_file(vm: &Vm, tier: Tier) -> Outcome {
    let instructions = Specimen::named("classes/Specimens$Instructions")?;
    instructions.check_bytecodes(vm)?;
    instructions.class.call_static::<()>("exercise", ())?;
    tier.prove_code(vm, &["classes/Specimens$Instructions.switches"])?;
    specimens()?.iter().try_for_each(|specimen| specimen.check_bytecodes(vm))
}

/// Breakpoints do not show in the bytecodes.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [can_get_bytecodes, can_get_constant_pool, can_generate_breakpoint_events],
    covers = ["GetBytecodes"],
)]
fn bytecodes_hide_breakpoints(vm: &Vm) -> Outcome {
    let specimen = Specimen::named("classes/Specimens$Instructions")?;
    for (code, id, _) in specimen.bodies(vm)? {
        for (location, _) in disassemble(&code.bytecodes, &specimen.file.pool)? {
            vm.set_breakpoint(id, location)?;
        }
    }
    specimen.check_bytecodes(vm)?;
    specimen.class.call_static::<()>("exercise", ())?;
    specimen.check_bytecodes(vm)
}

/// A native method refuses each question about code. An abstract one has no code to tell of.
#[jvm_test(
    capabilities = [can_get_line_numbers, can_access_local_variables, can_get_bytecodes],
    covers = [
        "GetMaxLocals", "GetArgumentsSize", "GetLineNumberTable", "GetMethodLocation",
        "GetLocalVariableTable", "GetBytecodes",
    ],
)]
fn native_and_abstract_methods_have_no_code(vm: &Vm) -> Outcome {
    for specimen in guest_specimens()? {
        for (method, id, label) in specimen.methods(vm)? {
            if method.access & NATIVE != 0 {
                check_err!(vm.get_max_locals(id), NATIVE_METHOD);
                check_err!(vm.get_arguments_size(id), NATIVE_METHOD);
                check_err!(vm.get_line_number_table(id), NATIVE_METHOD);
                check_err!(vm.get_method_location(id), NATIVE_METHOD);
                check_err!(vm.get_local_variable_table(id), NATIVE_METHOD);
                check_err!(vm.get_bytecodes(id), NATIVE_METHOD);
            } else if method.attributes.get("Code").is_none() {
                check_err!(vm.get_line_number_table(id), ABSENT_INFORMATION);
                check_eq!(vm.get_bytecodes(id)?, [], "the bytecodes of {label}");
                match vm.get_method_location(id) {
                    Ok(locations) => check_eq!(locations, (-1, -1), "the locations of {label}"),
                    refused => check_err!(refused, ABSENT_INFORMATION, "the locations of {label}"),
                }
            }
        }
    }
    Ok(())
}
