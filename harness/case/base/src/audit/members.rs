//! The rules for each field and method.

use super::layout::Field;
use crate::agent::{Class, Code, MemberName, MethodId};
use crate::{Failure, Findings, Outcome, Vm, check, check_eq};
use jvm_conform_classfile::{access, parameter_types};
use std::collections::HashSet;

/// Gives the class's fields, in their order.
pub(super) fn audit(
    vm: Vm,
    class: &Class,
    owner: &str,
    findings: &mut Findings,
) -> Outcome<Vec<Field>> {
    let (mut seen, mut fields) = (HashSet::new(), Vec::new());
    for field in vm.get_class_fields(class)? {
        let MemberName { name, signature, .. } = vm.get_field_name(class, field)?;
        fields.push(Field {
            letter: signature.chars().next().filter(|it| *it != '[').unwrap_or('L'),
            is_static: vm.get_field_modifiers(class, field)? as u16 & access::STATIC != 0,
        });
        findings.rule("list of fields", || {
            let is_own = vm.get_field_declaring_class(class, field)? == *class;
            check!(is_own, "{owner}{name} is another class's");
            check!(seen.insert(format!("{name} {signature}")), "{owner}{name} is listed twice");
            Ok(())
        });
    }
    for method in vm.get_class_methods(class)? {
        let MemberName { name, signature, .. } = vm.get_method_name(method)?;
        let (name, modifiers) =
            (format!("{owner}{name}{signature}"), vm.get_method_modifiers(method)? as u16);
        findings.rule("list of methods", || {
            check!(vm.get_method_declaring_class(method)? == *class, "{name} is another class's");
            check!(!vm.is_method_obsolete(method)?, "{name} is obsolete");
            check!(seen.insert(name.clone()), "{name} is listed twice");
            Ok(())
        });
        let is_native = modifiers & access::NATIVE != 0;
        findings.rule("kind of method", || {
            check_eq!(vm.is_method_native(method)?, is_native, "IsMethodNative of {name}");
            Ok(())
        });
        if !is_native {
            findings.rule("slots", || check_slots(vm, method, &name, &signature, modifiers));
        }
        if modifiers & (access::NATIVE | access::ABSTRACT) == 0 {
            findings.rule("locations", || check_locations(vm, method, &name));
            findings.rule("variables", || check_variables(vm, method, &name));
        }
    }
    Ok(fields)
}

fn check_slots(vm: Vm, method: MethodId, name: &str, signature: &str, modifiers: u16) -> Outcome {
    let types = parameter_types(signature)
        .ok_or_else(|| Failure::check(format!("the signature of {name} is malformed")))?;
    let slots = types.iter().map(|it| if it == "long" || it == "double" { 2 } else { 1 });
    let size = slots.sum::<i32>() + i32::from(modifiers & access::STATIC == 0);
    check_eq!(vm.get_arguments_size(method)?, size, "GetArgumentsSize of {name}");
    let has_room = modifiers & access::ABSTRACT != 0 || vm.get_max_locals(method)? >= size;
    check!(has_room, "{name} has fewer locals than arguments");
    Ok(())
}

fn check_locations(vm: Vm, method: MethodId, name: &str) -> Outcome {
    let (first, last) = vm.get_method_location(method)?;
    let length = vm.get_bytecodes(method)?.len() as i64;
    check_eq!(last - first + 1, length, "the number of locations in {name}");
    let lines = match vm.get_line_number_table(method) {
        Err(error) if error.code() == Some(Code::ABSENT_INFORMATION) => return Ok(()),
        lines => lines?,
    };
    let outside = lines.iter().find(|line| !(first..=last).contains(&line.start_location));
    check_eq!(outside, None, "a line outside {name}");
    Ok(())
}

fn check_variables(vm: Vm, method: MethodId, name: &str) -> Outcome {
    let absent = [Some(Code::ABSENT_INFORMATION), Some(Code::MUST_POSSESS_CAPABILITY)];
    let variables = match vm.get_local_variable_table(method) {
        Err(error) if absent.contains(&error.code()) => return Ok(()),
        variables => variables?,
    };
    let (slots, (_, last)) = (vm.get_max_locals(method)?, vm.get_method_location(method)?);
    for variable in variables {
        let fits = variable.slot < slots
            && variable.start_location + i64::from(variable.length) <= last + 1
            && parameter_types(&format!("({})V", variable.signature))
                .is_some_and(|it| it.len() == 1);
        check!(fits, "{name} cannot have {variable:?}");
    }
    Ok(())
}
