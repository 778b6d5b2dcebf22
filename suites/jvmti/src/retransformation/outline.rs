//! Compares class files that may differ in layout, order and optional attributes.

use crate::classes::class_file::{Attributes, ClassFile, SYNTHETIC};
use crate::classes::code::{MethodCode, disassemble};
use crate::classes::pool::{Pool, Reader};
use crate::classes::specimens::check_same_items;
use jvm_conform_case::prelude::*;
use std::collections::BTreeMap;

/// A class file as lines of text that hold no index into its constant pool.
#[derive(Default)]
struct Outline {
    essentials: Vec<String>,
    /// The rows of each attribute, by its owner and name.
    attributes: BTreeMap<String, Vec<String>>,
}

/// Whether an attribute is a table, and its columns: `c` for a constant, `n` for a number.
fn layout(attribute: &str) -> Option<(bool, &'static str)> {
    Some(match attribute {
        "ConstantValue" | "Signature" | "SourceFile" | "NestHost" => (false, "c"),
        "EnclosingMethod" => (false, "cc"),
        "Exceptions" | "NestMembers" | "PermittedSubclasses" => (true, "c"),
        "InnerClasses" => (true, "cccn"),
        "LineNumberTable" => (true, "nn"),
        "LocalVariableTable" | "LocalVariableTypeTable" => (true, "nnccn"),
        _ => return None,
    })
}

fn row(columns: &str, words: &[u16], pool: &Pool) -> Outcome<String> {
    let cell = |(column, &word): (char, &u16)| match column {
        'c' => pool.describe(word),
        _ => Ok(word.to_string()),
    };
    Ok(columns.chars().zip(words).map(cell).collect::<Outcome<Vec<_>>>()?.join(" "))
}

impl Outline {
    fn of(file: &ClassFile) -> Outcome<Self> {
        let ClassFile { major, minor, access, name, superclass, interfaces, pool, .. } = file;
        let mut outline = Self::default();
        let fields: Vec<_> = file.fields.iter().map(|field| &field.name).collect();
        outline
            .essentials
            .push(format!("{major}.{minor} {access:#x} {name} {superclass:?} {interfaces:?}"));
        outline.essentials.push(format!("the order {fields:?}"));
        outline.add_attributes("the class", &file.attributes, pool)?;
        for member in file.fields.iter().chain(&file.methods) {
            let key = member.key();
            let access = member.access | if member.is_synthetic() { SYNTHETIC } else { 0 };
            outline.essentials.push(format!("{key} {access:#x}"));
            outline.add_attributes(&key, &member.attributes, pool)?;
            if let Some(code) = MethodCode::of(member, pool)? {
                outline.add_code(&key, &code, pool)?;
            }
        }
        Ok(outline)
    }

    fn add_code(&mut self, key: &str, code: &MethodCode, pool: &Pool) -> Outcome {
        self.essentials
            .push(format!("{key} has {} slots and a stack of {}", code.max_locals, code.max_stack));
        for (location, text) in disassemble(&code.bytecodes, pool)? {
            self.essentials.push(format!("{key} at {location}: {text}"));
        }
        for (rank, handler) in code.handlers.iter().enumerate() {
            self.essentials.push(format!("{key} handler {rank}: {}", row("nnnc", handler, pool)?));
        }
        self.add_attributes(key, &code.attributes, pool)
    }

    fn add_attributes(&mut self, owner: &str, attributes: &Attributes, pool: &Pool) -> Outcome {
        for (name, data) in &attributes.0 {
            let Some((is_table, columns)) = layout(name) else { continue };
            let mut reader = Reader(data);
            for _ in 0..if is_table { reader.word()? } else { 1 } {
                let words = columns.chars().map(|_| reader.word()).collect::<Outcome<Vec<_>>>()?;
                self.attributes
                    .entry(format!("{name} of {owner}"))
                    .or_default()
                    .push(row(columns, &words, pool)?);
            }
            reader.end()?;
        }
        Ok(())
    }
}

/// The bytes are the same class as the file. An attribute may be missing, but not different.
pub fn check_equivalent(bytes: &[u8], file: &ClassFile) -> Outcome {
    let (offered, mut original) = (Outline::of(&ClassFile::parse(bytes)?)?, Outline::of(file)?);
    check_same_items(
        offered.essentials,
        original.essentials,
        &format!("the bytes of {}", file.name),
    )?;
    for (attribute, rows) in offered.attributes {
        let expected = original.attributes.remove(&attribute).unwrap_or_default();
        check_same_items(rows, expected, &format!("the rows of {attribute} in {}", file.name))?;
    }
    Ok(())
}
