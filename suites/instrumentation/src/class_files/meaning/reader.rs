//! Turns a class file into text with its constants resolved.

use super::{DECLARATION, Holder, Meaning};
use crate::class_files::ClassFile;
use crate::class_files::indices::{self, Visit};
use ristretto_classfile::Constant;
use ristretto_classfile::attributes::{Attribute, BootstrapMethod, Instruction};
use std::cell::RefCell;
use std::fmt::Debug;

const ACC_SYNTHETIC: u16 = 0x1000;

const UNORDERED: [&str; 6] = [
    "InnerClasses",
    "LineNumberTable",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "NestMembers",
    "PermittedSubclasses",
];

struct Constants<'a> {
    file: &'a ClassFile,
    texts: RefCell<Vec<Option<String>>>,
}

impl Constants<'_> {
    fn text(&self, index: u16) -> String {
        let Some(constant) = self.file.constant_pool.get(index) else {
            return if index == 0 { "none".to_owned() } else { format!("invalid #{index}") };
        };
        let slot = usize::from(index);
        if let Some(known) = &self.texts.borrow()[slot] {
            return known.clone();
        }
        self.texts.borrow_mut()[slot] = Some(format!("circular #{index}"));
        let text = self.resolve(constant);
        self.texts.borrow_mut()[slot] = Some(text.clone());
        text
    }

    fn texts(&self, indices: &[u16]) -> Vec<String> {
        indices.iter().map(|&index| self.text(index)).collect()
    }

    fn resolve(&self, constant: &Constant) -> String {
        let mut parts = Vec::new();
        let kind = match constant {
            Constant::Utf8(text) => {
                return match std::str::from_utf8(text.as_bytes()) {
                    Ok(plain) => plain.to_owned(),
                    Err(_) => text.as_bytes().escape_ascii().to_string(),
                };
            }
            Constant::Integer(_) | Constant::Long(_) => return format!("{constant:?}"),
            Constant::Float(value) => return format!("Float({:#x})", value.to_bits()),
            Constant::Double(value) => return format!("Double({:#x})", value.to_bits()),
            Constant::Dynamic { bootstrap_method_attr_index: index, .. }
            | Constant::InvokeDynamic { bootstrap_method_attr_index: index, .. } => {
                parts.push(self.bootstrap_at(*index));
                "Dynamic"
            }
            Constant::MethodHandle { reference_kind, .. } => &format!("{reference_kind:?}"),
            Constant::Class(_) => "Class",
            Constant::String(_) => "String",
            Constant::MethodType(_) => "MethodType",
            Constant::FieldRef { .. } => "Field",
            Constant::MethodRef { .. } => "Method",
            Constant::InterfaceMethodRef { .. } => "InterfaceMethod",
            Constant::NameAndType { .. } => "",
            Constant::Module(_) => "Module",
            Constant::Package(_) => "Package",
        };
        indices::in_constant(&mut constant.clone(), &mut |index| parts.push(self.text(*index)));
        format!("{kind}({})", parts.join(" "))
    }

    fn bootstrap(&self, method: &BootstrapMethod) -> String {
        format!("{} {:?}", self.text(method.bootstrap_method_ref), self.texts(&method.arguments))
    }

    fn bootstrap_at(&self, index: u16) -> String {
        let method = self.file.attributes.iter().find_map(|attribute| match attribute {
            Attribute::BootstrapMethods { methods, .. } => methods.get(usize::from(index)),
            _ => None,
        });
        method.map_or_else(|| format!("invalid bootstrap #{index}"), |it| self.bootstrap(it))
    }

    /// The constants that the item names, and then the item with 0 for each index.
    fn show<T: Debug>(&self, mut item: T, visit_indices: fn(&mut T, Visit)) -> String {
        let mut text = String::new();
        visit_indices(&mut item, &mut |index| {
            text += &self.text(std::mem::take(index));
            text += ", ";
        });
        format!("{text}{item:?}")
    }

    fn instruction(&self, instruction: &Instruction) -> String {
        let widest = match *instruction {
            Instruction::Ldc(index) => Instruction::Ldc_w(index.into()),
            Instruction::Goto(target) => Instruction::Goto_w(target.into()),
            Instruction::Jsr(target) => Instruction::Jsr_w(target.into()),
            ref other => other.clone(),
        };
        self.show(widest, indices::in_instruction)
    }

    fn entries(&self, attribute: &Attribute) -> Vec<String> {
        let variable = |name, kind, slot: u16, start: u16, length: u16| {
            let (name, kind) = (self.text(name), self.text(kind));
            format!("{name} {kind} in slot {slot} at {:?}", start..start + length)
        };
        match attribute {
            Attribute::Code { max_stack, max_locals, code, exception_table, .. } => {
                let handlers = exception_table.iter().map(|it| {
                    format!(
                        "{} at {:?} to {}",
                        self.text(it.catch_type),
                        it.range_pc,
                        it.handler_pc
                    )
                });
                let maxima = format!("max_stack {max_stack}, max_locals {max_locals}");
                code.iter().map(|it| self.instruction(it)).chain(handlers).chain([maxima]).collect()
            }
            Attribute::StackMapTable { frames, .. } => {
                let alone = |frame| Attribute::StackMapTable { name_index: 0, frames: vec![frame] };
                let tables = frames.iter().cloned().map(alone);
                tables.map(|table| self.show(table, indices::in_attribute)).collect()
            }
            Attribute::LineNumberTable { line_numbers, .. } => line_numbers
                .iter()
                .map(|it| format!("line {} at {}", it.line_number, it.start_pc))
                .collect(),
            Attribute::LocalVariableTable { variables, .. } => (variables.iter())
                .map(|it| {
                    variable(it.name_index, it.descriptor_index, it.index, it.start_pc, it.length)
                })
                .collect(),
            Attribute::LocalVariableTypeTable { variable_types, .. } => (variable_types.iter())
                .map(|it| {
                    variable(it.name_index, it.signature_index, it.index, it.start_pc, it.length)
                })
                .collect(),
            Attribute::InnerClasses { classes, .. } => (classes.iter())
                .map(|it| {
                    let names = [it.class_info_index, it.outer_class_info_index, it.name_index];
                    format!(
                        "{}, flags {:#06x}",
                        self.texts(&names).join(", "),
                        it.access_flags.bits()
                    )
                })
                .collect(),
            Attribute::ConstantValue { constant_value_index: index, .. }
            | Attribute::Signature { signature_index: index, .. }
            | Attribute::SourceFile { source_file_index: index, .. }
            | Attribute::NestHost { host_class_index: index, .. } => vec![self.text(*index)],
            Attribute::MethodParameters { parameters, .. } => (parameters.iter())
                .map(|it| {
                    format!("{}, flags {:#06x}", self.text(it.name_index), it.access_flags.bits())
                })
                .collect(),
            Attribute::Exceptions { exception_indexes: class_indexes, .. }
            | Attribute::NestMembers { class_indexes, .. }
            | Attribute::PermittedSubclasses { class_indexes, .. } => self.texts(class_indexes),
            Attribute::BootstrapMethods { methods, .. } => {
                methods.iter().map(|method| self.bootstrap(method)).collect()
            }
            Attribute::Record { records, .. } => {
                records.iter().map(|it| self.member(it.name_index, it.descriptor_index)).collect()
            }
            other => vec![self.show(other.clone(), indices::in_attribute)],
        }
    }

    fn member(&self, name: u16, descriptor: u16) -> String {
        format!("{} {}", self.text(name), self.text(descriptor))
    }
}

struct Reader<'a> {
    constants: Constants<'a>,
    wanted: &'a dyn Fn(&str) -> bool,
    meaning: Meaning,
}

impl Reader<'_> {
    fn declaration(&mut self, holder: Holder, name: &str, flags: u16, attributes: &[Attribute]) {
        // The attribute and the flag say the same.
        let is_synthetic = attributes.iter().any(|it| matches!(it, Attribute::Synthetic { .. }));
        let flags = flags | if is_synthetic { ACC_SYNTHETIC } else { 0 };
        if (self.wanted)(DECLARATION) {
            self.meaning.add(DECLARATION, holder, name, vec![format!("flags {flags:#06x}")]);
        }
        self.attributes(holder, name, attributes);
    }

    fn attributes(&mut self, holder: Holder, name: &str, attributes: &[Attribute]) {
        for attribute in attributes {
            let title = match attribute {
                Attribute::Unknown { name_index, .. }
                | Attribute::NestMembers { name_index, .. } => &self.constants.text(*name_index),
                known => known.name(),
            };
            if (self.wanted)(title) {
                self.meaning.add(title, holder, name, self.constants.entries(attribute));
            }
            match attribute {
                Attribute::Code { attributes, .. } => {
                    self.attributes(Holder::Code, name, attributes)
                }
                Attribute::Record { records, .. } => {
                    for it in records {
                        let component = self.constants.member(it.name_index, it.descriptor_index);
                        self.attributes(Holder::Component, &component, &it.attributes);
                    }
                }
                _ => {}
            }
        }
    }
}

pub fn read(file: &ClassFile, wanted: &dyn Fn(&str) -> bool) -> Meaning {
    let texts = RefCell::new(vec![None; file.constant_pool.len() + 1]);
    let constants = Constants { file, texts };
    let mut header = vec![format!("version {}.{}", file.major_version, file.version.minor())];
    header.extend(constants.texts(&[file.this_class, file.super_class]));
    header.extend(constants.texts(&file.interfaces));
    let mut reader = Reader { constants, wanted, meaning: Meaning::default() };
    if wanted(DECLARATION) {
        reader.meaning.add(DECLARATION, Holder::Class, "class", header);
    }
    reader.declaration(Holder::Class, "class", file.access_flags.bits(), &file.attributes);
    for field in &file.fields {
        let name = reader.constants.member(field.name_index, field.descriptor_index);
        reader.declaration(Holder::Field, &name, field.access_flags.bits(), &field.attributes);
    }
    for method in &file.methods {
        let name = reader.constants.member(method.name_index, method.descriptor_index);
        reader.declaration(Holder::Method, &name, method.access_flags.bits(), &method.attributes);
    }
    for (place, entries) in &mut reader.meaning.0 {
        if UNORDERED.contains(&place.attribute.as_str()) {
            entries.sort();
        }
    }
    reader.meaning
}
