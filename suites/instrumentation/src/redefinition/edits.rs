//! The changes that are tried on `ChangeTarget` and its relatives.

use jvm_conform_classes::Instruction::{self, *};
use jvm_conform_classes::access::*;
use jvm_conform_classes::{ClassFile, Member, MethodCode, table, words};

/// A change by its name.
pub type Edit = (&'static str, fn(&mut ClassFile));

fn add_method(file: &mut ClassFile, access: u16) {
    file.methods.push(Member::new(access, "added", "()V"));
    replace_code(file, "added", &[Return]);
}

fn remove_method(file: &mut ClassFile, name: &str) {
    let unwanted = file.method(name).key();
    file.methods.retain(|method| method.key() != unwanted);
}

pub fn extend(file: &mut ClassFile, superclass: &str) {
    file.superclass = Some(superclass.to_owned());
    // The constructor would else fail verification.
    let constructor = file.pool.add_method(superclass, "<init>", "()V");
    replace_code(file, "<init>", &[Aload_0, Invokespecial(constructor), Return]);
}

pub fn replace_code(file: &mut ClassFile, name: &str, code: &[Instruction]) {
    let code = MethodCode::assemble(code).expect("it has no jumps").to_bytes(&mut file.pool);
    file.method(name).attributes.set("Code", code);
}

fn remove_attribute(file: &mut ClassFile, name: &str) {
    assert!(file.attributes.get(name).is_some(), "the class has no {name}");
    file.attributes.remove(name);
}

/// Changes the classes that an attribute lists, given the row of one that it lacks.
fn edit_list(file: &mut ClassFile, name: &str, edit: fn(&mut Vec<[u16; 1]>, [u16; 1])) {
    let rows = file.attributes.rows(name).ok().filter(|rows| !rows.is_empty());
    let mut rows = rows.expect("the class has the list");
    edit(&mut rows, [file.pool.add_class("Stranger")]);
    file.attributes.set(name, table(&rows));
}

fn edit_components(file: &mut ClassFile, edit: fn(&mut Vec<Member>)) {
    let mut components = file.components().ok().flatten().expect("the class is a record");
    edit(&mut components);
    file.set_components(&components);
}

pub const PERMITTED: &[Edit] = &[
    ("new bodies and constants", |_| {}),
    ("methods in another order", |file| file.methods.reverse()),
    ("no source file", |file| remove_attribute(file, "SourceFile")),
    ("no inner classes", |file| remove_attribute(file, "InnerClasses")),
    ("no constant value", |file| file.field("CONSTANT").attributes.0.clear()),
    ("a throws clause", |file| {
        let thrown = file.pool.add_class("java/io/IOException");
        file.method("spare").attributes.set("Exceptions", table(&[[thrown]]));
    }),
    ("a body that names a missing class", |file| {
        let callee = file.pool.add_method("Missing", "call", "()V");
        replace_code(file, "spare", &[Invokestatic(callee), Return]);
    }),
];

pub const FIELDS: &[Edit] = &[
    ("one more field", |file| {
        let added = Member { name: "added".into(), ..file.field("first").clone() };
        file.fields.push(added);
    }),
    ("one more static field", |file| {
        let added = Member { name: "ADDED".into(), ..file.field("CONSTANT").clone() };
        file.fields.insert(0, added);
    }),
    ("one field less", |file| drop(file.fields.pop())),
    ("a renamed field", |file| file.field("first").name = "renamed".into()),
    ("a field of another type", |file| file.field("first").descriptor = "F".into()),
    ("a static field", |file| file.field("first").access ^= STATIC),
    ("a final field", |file| file.field("first").access ^= FINAL),
    ("a private field", |file| file.field("first").access ^= PRIVATE),
    ("a volatile field", |file| file.field("first").access ^= VOLATILE),
    ("a transient field", |file| file.field("first").access ^= TRANSIENT),
];

pub const METHODS: &[Edit] = &[
    ("one more method", |file| add_method(file, PUBLIC)),
    ("one more static method", |file| add_method(file, STATIC)),
    ("one method less", |file| remove_method(file, "spare")),
    ("no constructor", |file| remove_method(file, "<init>")),
    ("a renamed method", |file| file.method("spare").name = "renamed".into()),
    ("another result type", |file| {
        file.method("spare").descriptor = "()I".into();
        replace_code(file, "spare", &[Iconst_0, Ireturn]);
    }),
    ("a method that is not public", |file| file.method("spare").access ^= PUBLIC),
    ("a static method", |file| file.method("spare").access ^= STATIC),
    ("a final method", |file| file.method("spare").access ^= FINAL),
    ("a synchronized method", |file| file.method("spare").access ^= SYNCHRONIZED),
];

pub const PRIVATE_METHODS: &[Edit] = &[
    ("one more", |file| add_method(file, PRIVATE | STATIC)),
    ("one less", |file| remove_method(file, "hidden")),
];

pub const HIERARCHY: &[Edit] = &[
    ("a final class", |file| file.access ^= FINAL),
    ("an abstract class", |file| file.access ^= ABSTRACT),
    ("a class that is not public", |file| file.access ^= PUBLIC),
    ("another superclass", |file| extend(file, "java/lang/Exception")),
    ("one interface less", |file| file.interfaces.truncate(1)),
    ("one more interface", |file| file.interfaces.push("java/io/Serializable".into())),
    ("another interface", |file| file.interfaces[0] = "java/io/Serializable".into()),
];

pub const NEST: &[Edit] = &[
    ("no members", |file| remove_attribute(file, "NestMembers")),
    ("one member less", |file| edit_list(file, "NestMembers", |all, _| all.truncate(1))),
    ("one more member", |file| edit_list(file, "NestMembers", |all, other| all.push(other))),
    ("another member", |file| edit_list(file, "NestMembers", |all, other| all[0] = other)),
    ("a host in place of members", |file| {
        remove_attribute(file, "NestMembers");
        let host = file.pool.add_class("Stranger");
        file.attributes.set("NestHost", words(&[host]));
    }),
];

pub const COMPONENTS: &[Edit] = &[
    ("no record", |file| remove_attribute(file, "Record")),
    ("one component less", |file| edit_components(file, |all| all.truncate(1))),
    ("swapped components", |file| edit_components(file, |all| all.reverse())),
    ("a renamed component", |file| edit_components(file, |all| all[1].name = "J".into())),
    ("another type", |file| edit_components(file, |all| all[1].descriptor = "J".into())),
];

const SUBCLASSES: &str = "PermittedSubclasses";

pub const SEALING: &[Edit] = &[
    ("no seal", |file| remove_attribute(file, SUBCLASSES)),
    ("one subclass less", |file| edit_list(file, SUBCLASSES, |all, _| all.truncate(1))),
    ("one more subclass", |file| edit_list(file, SUBCLASSES, |all, other| all.push(other))),
    ("another subclass", |file| edit_list(file, SUBCLASSES, |all, other| all[0] = other)),
];
