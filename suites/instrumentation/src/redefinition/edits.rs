//! The changes that are tried on `ChangeTarget` and its relatives.

use crate::class_files::ClassFile;
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{Attribute, Instruction, Record};
use ristretto_classfile::{ClassAccessFlags, FieldAccessFlags, MethodAccessFlags};

/// A change by its name.
pub type Edit = (&'static str, fn(&mut ClassFile) -> Outcome);

fn change<T>(item: &mut T, change: impl FnOnce(&mut T)) -> Outcome {
    change(item);
    Ok(())
}

fn toggle_field(file: &mut ClassFile, flag: FieldAccessFlags) -> Outcome {
    change(file.field("first")?, |field| field.access_flags.toggle(flag))
}

fn toggle_method(file: &mut ClassFile, flag: MethodAccessFlags) -> Outcome {
    change(file.method("spare")?, |method| method.access_flags.toggle(flag))
}

fn add_method(file: &mut ClassFile, flags: MethodAccessFlags) -> Outcome {
    file.add_method(flags, ("added", "()V"), vec![Instruction::Return])
}

fn remove_method(file: &mut ClassFile, name: &str) -> Outcome {
    let unwanted = file.method(name)?.clone();
    change(&mut file.methods, |methods| methods.retain(|it| *it != unwanted))
}

pub fn extend(file: &mut ClassFile, superclass: &str) -> Outcome {
    file.super_class = file.constant_pool.add_class(superclass)?;
    // The constructor would else fail verification.
    let constructor = file.add_callee(superclass, "<init>", "()V")?;
    let call = [Instruction::Aload_0, Instruction::Invokespecial(constructor), Instruction::Return];
    replace_code(file, "<init>", call.into())
}

pub fn replace_code(file: &mut ClassFile, name: &str, code: Vec<Instruction>) -> Outcome {
    for attribute in &mut file.method(name)?.attributes {
        if let Attribute::Code { code: old, attributes, .. } = attribute {
            old.clone_from(&code);
            attributes.clear();
        }
    }
    Ok(())
}

fn lacks(attribute: &str) -> Outcome {
    Err(Failure::harness(format_args!("the class has no {attribute}")))
}

fn remove_attribute(file: &mut ClassFile, name: &str) -> Outcome {
    if !file.attributes.iter().any(|it| it.name() == name) {
        return lacks(name);
    }
    change(&mut file.attributes, |all| all.retain(|it| it.name() != name))
}

/// Changes the classes that an attribute lists, given the index of one that it lacks.
fn edit_list(file: &mut ClassFile, name: &str, edit: fn(&mut Vec<u16>, u16)) -> Outcome {
    let stranger = file.constant_pool.add_class("Stranger")?;
    match file.attributes.iter_mut().find(|it| it.name() == name) {
        Some(
            Attribute::NestMembers { class_indexes, .. }
            | Attribute::PermittedSubclasses { class_indexes, .. },
        ) => change(class_indexes, |classes| edit(classes, stranger)),
        _ => lacks(name),
    }
}

/// Changes the components of a record, given the index of a text that is a name and a type.
fn edit_components(file: &mut ClassFile, edit: fn(&mut Vec<Record>, u16)) -> Outcome {
    let text = file.add_text("J")?;
    match file.attributes.iter_mut().find(|it| it.name() == "Record") {
        Some(Attribute::Record { records, .. }) => change(records, |all| edit(all, text)),
        _ => lacks("Record"),
    }
}

pub const PERMITTED: &[Edit] = &[
    ("new bodies and constants", |_| Ok(())),
    ("methods in another order", |file| change(&mut file.methods, |all| all.reverse())),
    ("no source file", |file| remove_attribute(file, "SourceFile")),
    ("no inner classes", |file| remove_attribute(file, "InnerClasses")),
    ("no constant value", |file| change(file.field("CONSTANT")?, |it| it.attributes.clear())),
    ("a throws clause", |file| {
        let exception_indexes = vec![file.constant_pool.add_class("java/io/IOException")?];
        let name_index = file.add_text("Exceptions")?;
        let clause = Attribute::Exceptions { name_index, exception_indexes };
        change(file.method("spare")?, |method| method.attributes.push(clause))
    }),
    ("a body that names a missing class", |file| {
        let call = Instruction::Invokestatic(file.add_callee("Missing", "call", "()V")?);
        replace_code(file, "spare", vec![call, Instruction::Return])
    }),
];

pub const FIELDS: &[Edit] = &[
    ("one more field", |file| {
        let mut added = file.field("first")?.clone();
        added.name_index = file.add_text("added")?;
        change(&mut file.fields, |all| all.push(added))
    }),
    ("one more static field", |file| {
        let mut added = file.field("CONSTANT")?.clone();
        added.name_index = file.add_text("ADDED")?;
        change(&mut file.fields, |all| all.insert(0, added))
    }),
    ("one field less", |file| change(&mut file.fields, |all| drop(all.pop()))),
    ("a renamed field", |file| {
        let name = file.add_text("renamed")?;
        change(file.field("first")?, |field| field.name_index = name)
    }),
    ("a field of another type", |file| {
        let descriptor = file.add_text("F")?;
        change(file.field("first")?, |field| field.descriptor_index = descriptor)
    }),
    ("a static field", |file| toggle_field(file, FieldAccessFlags::STATIC)),
    ("a final field", |file| toggle_field(file, FieldAccessFlags::FINAL)),
    ("a private field", |file| toggle_field(file, FieldAccessFlags::PRIVATE)),
    ("a volatile field", |file| toggle_field(file, FieldAccessFlags::VOLATILE)),
    ("a transient field", |file| toggle_field(file, FieldAccessFlags::TRANSIENT)),
];

pub const METHODS: &[Edit] = &[
    ("one more method", |file| add_method(file, MethodAccessFlags::PUBLIC)),
    ("one more static method", |file| add_method(file, MethodAccessFlags::STATIC)),
    ("one method less", |file| remove_method(file, "spare")),
    ("no constructor", |file| remove_method(file, "<init>")),
    ("a renamed method", |file| {
        let name = file.add_text("renamed")?;
        change(file.method("spare")?, |method| method.name_index = name)
    }),
    ("another result type", |file| {
        file.method("spare")?.descriptor_index = file.add_text("()I")?;
        replace_code(file, "spare", vec![Instruction::Iconst_0, Instruction::Ireturn])
    }),
    ("a method that is not public", |file| toggle_method(file, MethodAccessFlags::PUBLIC)),
    ("a static method", |file| toggle_method(file, MethodAccessFlags::STATIC)),
    ("a final method", |file| toggle_method(file, MethodAccessFlags::FINAL)),
    ("a synchronized method", |file| toggle_method(file, MethodAccessFlags::SYNCHRONIZED)),
];

pub const PRIVATE_METHODS: &[Edit] = &[
    ("one more", |file| add_method(file, MethodAccessFlags::PRIVATE | MethodAccessFlags::STATIC)),
    ("one less", |file| remove_method(file, "hidden")),
];

pub const HIERARCHY: &[Edit] = &[
    ("a final class", |file| {
        change(&mut file.access_flags, |it| it.toggle(ClassAccessFlags::FINAL))
    }),
    ("an abstract class", |file| {
        change(&mut file.access_flags, |flags| flags.toggle(ClassAccessFlags::ABSTRACT))
    }),
    ("a class that is not public", |file| {
        change(&mut file.access_flags, |flags| flags.toggle(ClassAccessFlags::PUBLIC))
    }),
    ("another superclass", |file| extend(file, "java/lang/Exception")),
    ("one interface less", |file| change(&mut file.interfaces, |all| all.truncate(1))),
    ("one more interface", |file| {
        let added = file.constant_pool.add_class("java/io/Serializable")?;
        change(&mut file.interfaces, |all| all.push(added))
    }),
    ("another interface", |file| {
        let other = file.constant_pool.add_class("java/io/Serializable")?;
        change(&mut file.interfaces, |all| all[0] = other)
    }),
];

pub const NEST: &[Edit] = &[
    ("no members", |file| remove_attribute(file, "NestMembers")),
    ("one member less", |file| edit_list(file, "NestMembers", |all, _| all.truncate(1))),
    ("one more member", |file| edit_list(file, "NestMembers", |all, other| all.push(other))),
    ("another member", |file| edit_list(file, "NestMembers", |all, other| all[0] = other)),
    ("a host in place of members", |file| {
        remove_attribute(file, "NestMembers")?;
        let host_class_index = file.constant_pool.add_class("Stranger")?;
        let host = Attribute::NestHost { name_index: file.add_text("NestHost")?, host_class_index };
        change(&mut file.attributes, |all| all.push(host))
    }),
];

pub const COMPONENTS: &[Edit] = &[
    ("no record", |file| remove_attribute(file, "Record")),
    ("one component less", |file| edit_components(file, |all, _| all.truncate(1))),
    ("swapped components", |file| edit_components(file, |all, _| all.reverse())),
    ("a renamed component", |file| edit_components(file, |all, text| all[1].name_index = text)),
    ("another type", |file| edit_components(file, |all, text| all[1].descriptor_index = text)),
];

const SUBCLASSES: &str = "PermittedSubclasses";

pub const SEALING: &[Edit] = &[
    ("no seal", |file| remove_attribute(file, SUBCLASSES)),
    ("one subclass less", |file| edit_list(file, SUBCLASSES, |all, _| all.truncate(1))),
    ("one more subclass", |file| edit_list(file, SUBCLASSES, |all, other| all.push(other))),
    ("another subclass", |file| edit_list(file, SUBCLASSES, |all, other| all[0] = other)),
];
