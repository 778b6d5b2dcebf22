//! Classes of the corpus that javac cannot make. Jumps name instructions by their index.

use super::corpus::PACKAGE;
use crate::class_files::ClassFile;
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::Instruction::{self, *};
use ristretto_classfile::attributes::{Attribute, BootstrapMethod, LookupSwitch, TableSwitch};
use ristretto_classfile::{MethodAccessFlags, ReferenceKind};

const TO_INT: &str = "(I)I";
const TO_OBJECT: &str = "(I)Ljava/lang/Object;";

/// `None` if the class is not assembled here, or is too new for the release.
pub fn class(name: &str, release: u32) -> Option<Outcome<ClassFile>> {
    let (version, assemble): (u16, fn(&mut ClassFile) -> Outcome) = match name {
        "Subroutines" => (46, subroutines),
        "Switches" => (49, switches),
        "Handles" => (51, handles),
        "DynamicConstants" if release >= 11 => (55, |file| dynamic_constants(file, false)),
        "NestedConstants" => (55, |file| dynamic_constants(file, true)),
        "Value" => (release as u16 + 44, super::value_class::assemble),
        _ => return None,
    };
    let file = ClassFile::new(&format!("{PACKAGE}/{name}"), version);
    Some(file.and_then(|mut file| assemble(&mut file).map(|()| file)))
}

/// Adds a method that the guest calls with small numbers.
pub fn probe(
    file: &mut ClassFile,
    name: &str,
    descriptor: &str,
    code: Vec<Instruction>,
) -> Outcome {
    let flags = MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC;
    file.add_method(flags, (name, descriptor), code)
}

pub fn ldc(index: u16) -> Instruction {
    u8::try_from(index).map_or(Ldc_w(index), Ldc)
}

fn subroutines(file: &mut ClassFile) -> Outcome {
    let word = file.constant_pool.add_string("alpha")?;
    let hash = Invokevirtual(file.add_callee("java/lang/String", "hashCode", "()I")?);
    #[rustfmt::skip]
    let jumps = vec![
        Jsr(5), Jsr_w(12), Goto_w(15),
        /* 3 */ Iload_0, Ireturn,
        /* 5 */ Astore_1, ldc(word), hash.clone(), Iload_0, Iadd, Istore_0, Ret(1),
        /* 12 */ Astore_w(300), Iinc_w(0, -3000), Ret_w(300),
        /* 15 */ Ldc_w(word), Pop, Goto_w(3),
    ];
    probe(file, "jumps", TO_INT, jumps)?;
    #[rustfmt::skip]
    let wide = vec![
        ldc(word), Astore_w(256), Iload_0, Istore_w(1), Iload_w(1), I2l, Lstore_w(257),
        Lload_w(257), L2f, Fstore_w(259), Fload_w(259), F2d, Dstore_w(260), Dload_w(260), D2i,
        Aload_w(256), hash, Swap, Isub, Ireturn,
    ];
    probe(file, "wide", TO_INT, wide)?;
    let mut sum = vec![Iload_0];
    for number in 0..260 {
        sum.extend([ldc(file.constant_pool.add_integer(100_000 + number * number)?), Iadd]);
    }
    sum.push(Ireturn);
    probe(file, "manyConstants", TO_INT, sum)
}

/// Each kind of switch at each padding. HotSpot searches a long `lookupswitch` in another way.
fn switches(file: &mut ClassFile) -> Outcome {
    let word = ldc(file.constant_pool.add_string("alpha")?);
    // Distances from the switch: 1 leads to the word, and 3 to null.
    let lookup = |keys: &[i32]| {
        let pairs = keys.iter().map(|&key| (key, 1)).collect();
        Lookupswitch(Box::new(LookupSwitch { default: 3, pairs }))
    };
    let table = TableSwitch { default: 3, low: -1, high: 2, offsets: vec![3, 1, 3, 1] };
    let kinds = [
        ("table", Tableswitch(Box::new(table))),
        ("empty", lookup(&[])),
        ("short", lookup(&[1, 3])),
        ("long", lookup(&[i32::MIN, -7, 0, 3, 4, 1000, i32::MAX])),
    ];
    for (kind, switch) in kinds {
        for padding in 0..4 {
            let mut code = vec![Nop; padding];
            code.extend([word.clone(), Pop, Iload_0, switch.clone()]);
            code.extend([word.clone(), Areturn, Aconst_null, Areturn]);
            probe(file, &format!("{kind}{padding}"), TO_OBJECT, code)?;
        }
    }
    Ok(())
}

fn static_handle(file: &mut ClassFile, class: &str, name: &str, descriptor: &str) -> Outcome<u16> {
    let method = file.add_callee(class, name, descriptor)?;
    Ok(file.constant_pool.add_method_handle(ReferenceKind::InvokeStatic, method)?)
}

fn handles(file: &mut ClassFile) -> Outcome {
    let handle = static_handle(file, "java/lang/Integer", "toString", "(I)Ljava/lang/String;")?;
    let invoke = file.add_callee("java/lang/invoke/MethodHandle", "invoke", TO_OBJECT)?;
    probe(file, "handle", TO_OBJECT, vec![ldc(handle), Iload_0, Invokevirtual(invoke), Areturn])?;
    let method_type = file.constant_pool.add_method_type("(J)Ljava/lang/IllegalStateException;")?;
    probe(file, "type", TO_OBJECT, vec![ldc(method_type), Areturn])
}

/// Constants that `ConstantBootstraps.invoke` computes. If they `nest`, one is made from another.
fn dynamic_constants(file: &mut ClassFile, nest: bool) -> Outcome {
    let descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;\
        Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;";
    let invoke = static_handle(file, "java/lang/invoke/ConstantBootstraps", "invoke", descriptor)?;
    let mut methods = Vec::new();
    let mut constant = |file: &mut ClassFile, kind, [class, name, takes]: [&str; 3], argument| {
        let function = static_handle(file, class, name, &format!("({takes}){kind}"))?;
        let index = u16::try_from(methods.len())?;
        let arguments = vec![function, argument];
        methods.push(BootstrapMethod { bootstrap_method_ref: invoke, arguments });
        Outcome::Ok(file.constant_pool.add_dynamic(index, name, kind)?)
    };
    let (word, large) = (file.constant_pool.add_string("alpha")?, file.constant_pool.add_long(-7)?);
    let object = "Ljava/lang/Object;";
    let text = constant(file, "Ljava/lang/String;", ["java/lang/String", "valueOf", object], word)?;
    let argument = if nest { text } else { word };
    let hash = constant(file, "I", ["java/util/Objects", "hashCode", object], argument)?;
    let wide = constant(file, "J", ["java/lang/Math", "abs", "J"], large)?;
    probe(file, "text", TO_OBJECT, vec![ldc(text), Areturn])?;
    probe(file, "hash", TO_INT, vec![ldc(hash), Ldc_w(hash), Iadd, Ireturn])?;
    probe(file, "wide", "(I)J", vec![Ldc2_w(wide), Lreturn])?;
    let name_index = file.add_text("BootstrapMethods")?;
    file.attributes.push(Attribute::BootstrapMethods { name_index, methods });
    Ok(())
}
