//! A value class, which javac makes only with preview features on.

use jvm_conform_case::prelude::*;
use jvm_conform_classes::Instruction::{self, *};
use jvm_conform_classes::access::{FINAL, PUBLIC, STATIC};
use jvm_conform_classes::{ClassFile, Member, table, words};

pub const LOADABLE_DESCRIPTORS: &str = "LoadableDescriptors";
const IDENTITY: u16 = 0x0020;
const STRICT_INIT: u16 = 0x0800;
/// It stands before another frame, and names the strict fields that are still unset there.
const EARLY_LARVAL_FRAME: u8 = 246;
const INTEGER: &str = "Ljava/lang/Integer;";

pub fn assemble(file: &mut ClassFile) -> Outcome {
    (file.minor, file.access) = (ClassFile::PREVIEW, PUBLIC | FINAL);
    let number = strict_field(file, "number", "I");
    let boxed = strict_field(file, "boxed", INTEGER);
    constructor(file, number, boxed)?;
    let initialise = Invokespecial(file.pool.add_method(&file.name, "<init>", "(I)V"));
    let make = [New(file.pool.add_class(&file.name)), Dup, Iload_0, initialise];
    let word = Instruction::ldc(file.pool.add_string("alpha"));
    let hash = Invokevirtual(file.pool.add_method("java/lang/String", "hashCode", "()I"));
    let sum = [&make[..], &[Getfield(number), word, hash, Iadd, Ireturn]].concat();
    file.add_method(Member::new(PUBLIC | STATIC, "sum", "(I)I"), &sum)?;
    // Two objects are equal by `Object.equals` only as long as they have no identity.
    let equals = file.pool.add_method("java/lang/Object", "equals", "(Ljava/lang/Object;)Z");
    let same = [&make[..], &make, &[Invokevirtual(equals), Ireturn]].concat();
    file.add_method(Member::new(PUBLIC | STATIC, "same", "(I)Z"), &same)?;
    add_attributes(file);
    Ok(())
}

/// Gives the constant that refers to it.
fn strict_field(file: &mut ClassFile, name: &str, descriptor: &str) -> u16 {
    file.fields.push(Member::new(FINAL | STRICT_INIT, name, descriptor));
    file.pool.add_field(&file.name, name, descriptor)
}

/// It branches between setting its two fields, so a frame has to name the one that is unset.
fn constructor(file: &mut ClassFile, number: u16, boxed: u16) -> Outcome {
    const JOIN: u16 = 5;
    let value_of = file.pool.add_method("java/lang/Integer", "valueOf", &format!("(I){INTEGER}"));
    let above = file.pool.add_method("java/lang/Object", "<init>", "()V");
    #[rustfmt::skip]
    let code = [
        Aload_0, Iload_1, Putfield(number), Iload_1, Ifeq(JOIN),
        /* 5 */ Aload_0, Iload_1, Invokestatic(value_of), Putfield(boxed),
        Aload_0, Invokespecial(above), Return,
    ];
    file.add_method(Member::new(0, "<init>", "(I)V"), &code)?;
    let unset = table(&[[file.pool.add_name_and_type("boxed", INTEGER)]]);
    file.edit_code("<init>", |code| {
        let same_frame = u8::try_from(code.decode()?.offsets[usize::from(JOIN)])?;
        let frames = [words(&[1]), vec![EARLY_LARVAL_FRAME], unset, vec![same_frame]];
        code.attributes.set("StackMapTable", frames.concat());
        Ok(())
    })
}

fn add_attributes(file: &mut ClassFile) {
    let descriptors = [INTEGER, "Ljava/lang/Long;"].map(|text| [file.pool.add_text(text)]);
    file.attributes.set(LOADABLE_DESCRIPTORS, table(&descriptors));
    let with_identity = [
        file.pool.add_class("java/util/AbstractMap$SimpleEntry"),
        file.pool.add_class("java/util/AbstractMap"),
        file.pool.add_text("SimpleEntry"),
        PUBLIC | STATIC | IDENTITY,
    ];
    file.attributes.set("InnerClasses", table(&[with_identity]));
}
