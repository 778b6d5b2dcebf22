//! Classes of the corpus that javac cannot make. Jumps name instructions by their index.

use jvm_conform_case::prelude::*;
use jvm_conform_classes::Instruction::{self, *};
use jvm_conform_classes::access::{PUBLIC, STATIC};
use jvm_conform_classes::{ClassFile, Member, table};

const TO_INT: &str = "(I)I";
const TO_OBJECT: &str = "(I)Ljava/lang/Object;";

/// `None` if the class is not assembled here, or is too new for the release.
pub fn class(package: &str, name: &str, release: u32) -> Option<Outcome<ClassFile>> {
    let (major, assemble): (u16, fn(&mut ClassFile) -> Outcome) = match name {
        "Subroutines" => (46, subroutines),
        "Switches" => (49, switches),
        "Handles" => (51, handles),
        "DynamicConstants" if release >= 11 => (55, |file| dynamic_constants(file, false)),
        "NestedConstants" => (55, |file| dynamic_constants(file, true)),
        "Value" => (release as u16 + 44, super::value_class::assemble),
        _ => return None,
    };
    let mut file =
        ClassFile { major, access: PUBLIC, ..ClassFile::empty(&format!("{package}/{name}")) };
    Some(assemble(&mut file).map(|()| file))
}

/// Adds a method that the guest calls with small numbers.
fn probe(file: &mut ClassFile, name: &str, descriptor: &str, code: Vec<Instruction>) -> Outcome {
    file.add_method(Member::new(PUBLIC | STATIC, name, descriptor), &code)
}

fn subroutines(file: &mut ClassFile) -> Outcome {
    let word = file.pool.add_string("alpha");
    let hash = Invokevirtual(file.pool.add_method("java/lang/String", "hashCode", "()I"));
    #[rustfmt::skip]
    let jumps = vec![
        Jsr(5), Jsr_w(12), Goto_w(15),
        /* 3 */ Iload_0, Ireturn,
        /* 5 */ Astore_1, Instruction::ldc(word), hash.clone(), Iload_0, Iadd, Istore_0, Ret(1),
        /* 12 */ Astore_w(300), Iinc_w(0, -3000), Ret_w(300),
        /* 15 */ Ldc_w(word), Pop, Goto_w(3),
    ];
    probe(file, "jumps", TO_INT, jumps)?;
    #[rustfmt::skip]
    let wide = vec![
        Instruction::ldc(word), Astore_w(256), Iload_0, Istore_w(1), Iload_w(1), I2l, Lstore_w(257),
        Lload_w(257), L2f, Fstore_w(259), Fload_w(259), F2d, Dstore_w(260), Dload_w(260), D2i,
        Aload_w(256), hash, Swap, Isub, Ireturn,
    ];
    probe(file, "wide", TO_INT, wide)?;
    let mut sum = vec![Iload_0];
    for number in 0..260 {
        sum.extend([Instruction::ldc(file.pool.add_integer(100_000 + number * number)), Iadd]);
    }
    sum.push(Ireturn);
    probe(file, "manyConstants", TO_INT, sum)
}

/// Each kind of switch at each padding. HotSpot searches a long `lookupswitch` in another way.
fn switches(file: &mut ClassFile) -> Outcome {
    let word = Instruction::ldc(file.pool.add_string("alpha"));
    for padding in 0..4 {
        let (found, default) = (padding + 4, padding + 6);
        let lookup = |keys: &[i32]| Lookupswitch {
            default,
            pairs: keys.iter().map(|&key| (key, found)).collect(),
        };
        let kinds = [
            (
                "table",
                Tableswitch { default, low: -1, targets: vec![default, found, default, found] },
            ),
            ("empty", lookup(&[])),
            ("short", lookup(&[1, 3])),
            ("long", lookup(&[i32::MIN, -7, 0, 3, 4, 1000, i32::MAX])),
        ];
        for (kind, switch) in kinds {
            let mut code = vec![Nop; padding.into()];
            code.extend([word.clone(), Pop, Iload_0, switch]);
            code.extend([word.clone(), Areturn, Aconst_null, Areturn]);
            probe(file, &format!("{kind}{padding}"), TO_OBJECT, code)?;
        }
    }
    Ok(())
}

fn handles(file: &mut ClassFile) -> Outcome {
    let handle =
        file.pool.add_static_handle("java/lang/Integer", "toString", "(I)Ljava/lang/String;");
    let invoke = file.pool.add_method("java/lang/invoke/MethodHandle", "invoke", TO_OBJECT);
    probe(
        file,
        "handle",
        TO_OBJECT,
        vec![Instruction::ldc(handle), Iload_0, Invokevirtual(invoke), Areturn],
    )?;
    let method_type = file.pool.add_method_type("(J)Ljava/lang/IllegalStateException;");
    probe(file, "type", TO_OBJECT, vec![Instruction::ldc(method_type), Areturn])
}

/// Constants that `ConstantBootstraps.invoke` computes. If they `nest`, one is made from another.
fn dynamic_constants(file: &mut ClassFile, nest: bool) -> Outcome {
    let descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;\
        Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;";
    let invoke =
        file.pool.add_static_handle("java/lang/invoke/ConstantBootstraps", "invoke", descriptor);
    let mut methods = Vec::new();
    let mut constant = |file: &mut ClassFile, kind, [class, name, takes]: [&str; 3], argument| {
        let function = file.pool.add_static_handle(class, name, &format!("({takes}){kind}"));
        let index = methods.len() as u16;
        // The bootstrap method, and its two arguments.
        methods.push([invoke, 2, function, argument]);
        file.pool.add_dynamic(index, name, kind)
    };
    let (word, large) = (file.pool.add_string("alpha"), file.pool.add_long(-7));
    let object = "Ljava/lang/Object;";
    let text = constant(file, "Ljava/lang/String;", ["java/lang/String", "valueOf", object], word);
    let argument = if nest { text } else { word };
    let hash = constant(file, "I", ["java/util/Objects", "hashCode", object], argument);
    let wide = constant(file, "J", ["java/lang/Math", "abs", "J"], large);
    probe(file, "text", TO_OBJECT, vec![Instruction::ldc(text), Areturn])?;
    probe(file, "hash", TO_INT, vec![Instruction::ldc(hash), Ldc_w(hash), Iadd, Ireturn])?;
    probe(file, "wide", "(I)J", vec![Ldc2_w(wide), Lreturn])?;
    file.attributes.set("BootstrapMethods", table(&methods));
    Ok(())
}
