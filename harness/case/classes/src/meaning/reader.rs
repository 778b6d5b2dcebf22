//! Turns a class file into text, with its constants resolved and its offsets as indices of
//! instructions.

use super::{DECLARATION, Holder, Meaning};
use crate::access::{STATIC, SYNTHETIC};
use crate::rows::{Cell, Rows};
use crate::values::Values;
use crate::{Attributes, Bytecodes, ClassFile, Instruction, Member, MethodCode};
use jvm_conform_base::prelude::*;

const UNORDERED: [&str; 6] = [
    "InnerClasses",
    "LineNumberTable",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "NestMembers",
    "PermittedSubclasses",
];

struct Reader<'a> {
    values: Values<'a>,
    wanted: &'a dyn Fn(&str) -> bool,
    meaning: Meaning,
}

impl Reader<'_> {
    fn add(
        &mut self,
        (attribute, holder, name): (&str, Holder, &str),
        entries: impl FnOnce(&Values) -> Vec<String>,
    ) {
        if (self.wanted)(attribute) {
            self.meaning.add(attribute, holder, name, entries(&self.values));
        }
    }

    fn declaration(
        &mut self,
        (holder, name): (Holder, &str),
        flags: u16,
        attributes: &Attributes,
    ) -> Outcome {
        // The attribute and the flag say the same.
        let flags = flags | if attributes.get("Synthetic").is_some() { SYNTHETIC } else { 0 };
        // A JVM ignores the other flags of a class's initialiser, which Scala's compiler sets.
        let flags = if name.starts_with("<clinit> ") { flags & STATIC } else { flags };
        self.add((DECLARATION, holder, name), |_| vec![format!("flags {flags:#06x}")]);
        self.attributes(holder, name, attributes, None)
    }

    fn attributes(
        &mut self,
        holder: Holder,
        name: &str,
        attributes: &Attributes,
        code: Option<&Bytecodes>,
    ) -> Outcome {
        let mut nested = 0;
        for (title, data) in &attributes.0 {
            if matches!((holder, &title[..]), (Holder::Method, "Code") | (Holder::Class, "Record"))
            {
                nested += 1;
                check_eq!(nested, 1, "the number of {title} attributes of {name}");
                continue;
            }
            let Some(Rows { mut rows, .. }) = Rows::parse(title, data)? else {
                self.add((title, holder, name), |_| vec![data.escape_ascii().to_string()]);
                continue;
            };
            for cell in rows.iter_mut().flatten() {
                if let (Cell::At(place) | Cell::To(place) | Cell::Frame(_, place), Some(code)) =
                    (cell, code)
                {
                    *place = code.index_at(*place, title)?;
                }
            }
            self.add((title, holder, name), |values| {
                rows.iter().map(|row| values.row(row)).collect()
            });
        }
        Ok(())
    }

    fn code(&mut self, name: &str, code: &MethodCode) -> Outcome {
        let decoded = code.decode()?;
        let mut handlers = Vec::new();
        for &[start, end, handler, class] in &code.handlers {
            let [start, end, handler] =
                [start, end, handler].map(|offset| decoded.index_at(offset, "handler"));
            handlers.push([
                Cell::Constant(class),
                Cell::At(start?),
                Cell::To(end?),
                Cell::At(handler?),
            ]);
        }
        self.add(("Code", Holder::Method, name), |values| {
            let instruction = |instruction: &Instruction| {
                values.instruction(match *instruction {
                    Instruction::Goto_w(target) => Instruction::Goto(target),
                    Instruction::Jsr_w(target) => Instruction::Jsr(target),
                    ref other => other.clone(),
                })
            };
            let maxima = format!("max_stack {}, max_locals {}", code.max_stack, code.max_locals);
            let handlers = handlers.iter().map(|handler| values.row(handler));
            decoded.instructions.iter().map(instruction).chain(handlers).chain([maxima]).collect()
        });
        self.attributes(Holder::Code, name, &code.attributes, Some(&decoded))
    }
}

pub fn read(file: &ClassFile, wanted: &dyn Fn(&str) -> bool) -> Outcome<Meaning> {
    let mut reader = Reader { values: Values::of_file(file)?, wanted, meaning: Meaning::default() };
    reader.add((DECLARATION, Holder::Class, "class"), |_| {
        let version = format!("version {}.{}", file.major, file.minor);
        let superclass = file.superclass.clone().unwrap_or_default();
        [version, file.name.clone(), superclass]
            .into_iter()
            .chain(file.interfaces.clone())
            .collect()
    });
    reader.declaration((Holder::Class, "class"), file.access, &file.attributes)?;
    if let Some(components) = file.components()? {
        let keys = components.iter().map(Member::key);
        reader.add(("Record", Holder::Class, "class"), |_| keys.collect());
        for component in &components {
            reader.attributes(Holder::Component, &component.key(), &component.attributes, None)?;
        }
    }
    for field in &file.fields {
        reader.declaration((Holder::Field, &field.key()), field.access, &field.attributes)?;
    }
    for method in &file.methods {
        reader.declaration((Holder::Method, &method.key()), method.access, &method.attributes)?;
        if let Some(code) = MethodCode::of(method, &file.pool)? {
            reader.code(&method.key(), &code)?;
        }
    }
    for (place, entries) in &mut reader.meaning.0 {
        if UNORDERED.contains(&place.attribute.as_str()) {
            entries.sort();
        }
        // Kotlin's compiler repeats entries, which says nothing more.
        if place.attribute == "LineNumberTable" {
            entries.dedup();
        }
    }
    Ok(reader.meaning)
}
