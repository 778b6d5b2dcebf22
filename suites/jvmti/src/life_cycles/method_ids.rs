//! A method's id, and all that each function said about it.

use jvm_conform_case::agent::MethodId;
use jvm_conform_case::prelude::*;

/// What the questions and the redefinitions need.
pub const CAPABILITIES: [&str; 5] = [
    "can_get_bytecodes",
    "can_get_line_numbers",
    "can_access_local_variables",
    "can_get_synthetic_attribute",
    "can_redefine_classes",
];

pub struct KeptId {
    pub id: MethodId,
    answers: Vec<String>,
}

fn ask(vm: &Vm, id: MethodId) -> [(&'static str, agent::Result<String>); 11] {
    fn text<T: std::fmt::Debug>(answer: agent::Result<T>) -> agent::Result<String> {
        answer.map(|value| format!("{value:?}"))
    }
    let class = vm.get_method_declaring_class(id);
    [
        ("GetMethodDeclaringClass", text(class.and_then(|class| vm.get_class_signature(&class)))),
        ("GetMethodName", text(vm.get_method_name(id))),
        ("GetMethodModifiers", text(vm.get_method_modifiers(id))),
        ("GetMaxLocals", text(vm.get_max_locals(id))),
        ("GetArgumentsSize", text(vm.get_arguments_size(id))),
        ("GetLineNumberTable", text(vm.get_line_number_table(id))),
        ("GetMethodLocation", text(vm.get_method_location(id))),
        ("GetLocalVariableTable", text(vm.get_local_variable_table(id))),
        ("GetBytecodes", text(vm.get_bytecodes(id))),
        ("IsMethodNative", text(vm.is_method_native(id))),
        ("IsMethodSynthetic", text(vm.is_method_synthetic(id))),
    ]
}

impl KeptId {
    /// The method must be in use.
    pub fn of(vm: &Vm, id: MethodId) -> agent::Result<Self> {
        let answers = ask(vm, id).into_iter().map(|(_, answer)| answer);
        Ok(Self { id, answers: answers.collect::<Result<_, _>>()? })
    }

    /// Checks that each function answers as it did, or calls the id invalid. Gives whether one did.
    pub fn is_gone(&self, vm: &Vm) -> Outcome<bool> {
        let mut is_gone = false;
        for ((function, answer), before) in ask(vm, self.id).into_iter().zip(&self.answers) {
            match answer {
                Err(error) if error.code() == Some(Code::INVALID_METHODID) => is_gone = true,
                answer => check_eq!(answer?, *before, "what {function} says of a kept id"),
            }
        }
        Ok(is_gone)
    }
}
