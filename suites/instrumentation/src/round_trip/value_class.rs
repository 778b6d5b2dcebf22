//! A value class, which javac makes only with preview features on.

use super::assembled::{ldc, probe};
use crate::class_files::{ClassFile, LOADABLE_DESCRIPTORS, code_attributes, early_larval};
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::Instruction::*;
use ristretto_classfile::attributes::{Attribute, InnerClass, NestedClassAccessFlags, StackFrame};
use ristretto_classfile::{
    ClassAccessFlags, Field, FieldAccessFlags, FieldType, MethodAccessFlags,
};

const ACC_IDENTITY: u16 = 0x0020;
const ACC_STRICT_INIT: u16 = 0x0800;
const INTEGER: &str = "Ljava/lang/Integer;";

pub fn assemble(file: &mut ClassFile) -> Outcome {
    file.depend_on_preview()?;
    file.access_flags = ClassAccessFlags::PUBLIC | ClassAccessFlags::FINAL;
    let number = strict_field(file, "number", "I")?;
    let boxed = strict_field(file, "boxed", INTEGER)?;
    constructor(file, number, boxed)?;
    let initialise = Invokespecial(file.add_callee(&file.name()?, "<init>", "(I)V")?);
    let make = [New(file.this_class), Dup, Iload_0, initialise];
    let word = ldc(file.constant_pool.add_string("alpha")?);
    let hash = Invokevirtual(file.add_callee("java/lang/String", "hashCode", "()I")?);
    let sum = [&make[..], &[Getfield(number), word, hash, Iadd, Ireturn]].concat();
    probe(file, "sum", "(I)I", sum)?;
    // Two objects are equal by `Object.equals` only as long as they have no identity.
    let equals = file.add_callee("java/lang/Object", "equals", "(Ljava/lang/Object;)Z")?;
    probe(file, "same", "(I)Z", [&make[..], &make, &[Invokevirtual(equals), Ireturn]].concat())?;
    attributes(file)
}

/// Gives the constant that refers to it.
fn strict_field(file: &mut ClassFile, name: &str, descriptor: &str) -> Outcome<u16> {
    let field = Field {
        access_flags: FieldAccessFlags::FINAL | FieldAccessFlags::from_bits_retain(ACC_STRICT_INIT),
        name_index: file.add_text(name)?,
        descriptor_index: file.add_text(descriptor)?,
        field_type: FieldType::parse(descriptor)?,
        attributes: Vec::new(),
    };
    file.fields.push(field);
    let class = file.this_class;
    Ok(file.constant_pool.add_field_ref(class, name, descriptor)?)
}

/// It branches between setting its two fields, so a frame has to name the one that is unset.
fn constructor(file: &mut ClassFile, number: u16, boxed: u16) -> Outcome {
    const JOIN: u16 = 5;
    let value_of = file.add_callee("java/lang/Integer", "valueOf", &format!("(I){INTEGER}"))?;
    let above = file.add_callee("java/lang/Object", "<init>", "()V")?;
    #[rustfmt::skip]
    let code = vec![
        Aload_0, Iload_1, Putfield(number), Iload_1, Ifeq(JOIN),
        /* 5 */ Aload_0, Iload_1, Invokestatic(value_of), Putfield(boxed),
        Aload_0, Invokespecial(above), Return,
    ];
    file.add_method(MethodAccessFlags::empty(), ("<init>", "(I)V"), code)?;
    let unset = file.constant_pool.add_name_and_type("boxed", INTEGER)?;
    let same = StackFrame::SameFrameExtended { frame_type: 251, offset_delta: JOIN };
    let frames = vec![early_larval(JOIN, &[unset]), same];
    let table = Attribute::StackMapTable { name_index: file.add_text("StackMapTable")?, frames };
    code_attributes(file.method("<init>")?).expect("it has code").push(table);
    Ok(())
}

fn attributes(file: &mut ClassFile) -> Outcome {
    let name_index = file.add_text(LOADABLE_DESCRIPTORS)?;
    let class_indexes = vec![file.add_text(INTEGER)?, file.add_text("Ljava/lang/Long;")?];
    file.attributes.push(Attribute::NestMembers { name_index, class_indexes });
    let with_identity = InnerClass {
        class_info_index: file.constant_pool.add_class("java/util/AbstractMap$SimpleEntry")?,
        outer_class_info_index: file.constant_pool.add_class("java/util/AbstractMap")?,
        name_index: file.add_text("SimpleEntry")?,
        access_flags: NestedClassAccessFlags::PUBLIC
            | NestedClassAccessFlags::STATIC
            | NestedClassAccessFlags::from_bits_retain(ACC_IDENTITY),
    };
    let name_index = file.add_text("InnerClasses")?;
    file.attributes.push(Attribute::InnerClasses { name_index, classes: vec![with_identity] });
    Ok(())
}
