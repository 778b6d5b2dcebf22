//! Constants in words that do not depend on the layout of their pool.

use crate::Bytecodes;
use crate::pool::Constant;
use crate::rows::{Cell, Rows};
use crate::{ClassFile, Instruction, Pool};
use jvm_conform_base::Outcome;
use jvm_conform_classfile::pool::tag;
use std::cell::RefCell;

pub struct Values<'a> {
    pool: &'a Pool,
    /// The rows of `BootstrapMethods`. A pool alone does not say what they are.
    bootstraps: Option<Vec<Vec<Cell>>>,
    known: RefCell<Vec<Option<String>>>,
}

impl<'a> Values<'a> {
    pub fn of_pool(pool: &'a Pool) -> Self {
        Self { pool, bootstraps: None, known: RefCell::new(vec![None; pool.0.len()]) }
    }

    pub fn of_file(file: &'a ClassFile) -> Outcome<Self> {
        let data = file.attributes.get("BootstrapMethods").unwrap_or(&[0, 0]);
        let bootstraps = Rows::parse("BootstrapMethods", data)?.map(|table| table.rows);
        Ok(Self { bootstraps, ..Self::of_pool(&file.pool) })
    }

    pub fn constant(&self, index: u16) -> String {
        let Some(constant) = self.pool.get(index) else {
            return if index == 0 { "none".to_owned() } else { format!("invalid #{index}") };
        };
        let slot = usize::from(index);
        if let Some(known) = &self.known.borrow()[slot] {
            return known.clone();
        }
        self.known.borrow_mut()[slot] = Some(format!("circular #{index}"));
        let text = self.resolve(constant);
        self.known.borrow_mut()[slot] = Some(text.clone());
        text
    }

    fn resolve(&self, constant: &Constant) -> String {
        let (data, mut parts) = (&constant.data, Vec::new());
        let number = || data.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let kind = match constant.tag {
            tag::UTF8 => return format!("\"{}\"", data.escape_ascii()),
            tag::INTEGER => return format!("Integer({})", number() as i32),
            tag::FLOAT => return format!("Float({:#x})", number()),
            tag::LONG => return format!("Long({})", number().cast_signed()),
            tag::DOUBLE => return format!("Double({:#x})", number()),
            tag::CLASS => "Class",
            tag::STRING => "String",
            tag::FIELD => "Field",
            tag::METHOD => "Method",
            tag::INTERFACE_METHOD => "InterfaceMethod",
            tag::METHOD_HANDLE => &format!("Handle{}", data[0]),
            tag::METHOD_TYPE => "MethodType",
            tag::DYNAMIC => "Dynamic",
            tag::INVOKE_DYNAMIC => "CallSite",
            tag::MODULE => "Module",
            tag::PACKAGE => "Package",
            _ => "",
        };
        if let (Some(index), Some(bootstraps)) = (constant.bootstrap(), &self.bootstraps) {
            let row = bootstraps.get(usize::from(index));
            parts.push(row.map_or(format!("invalid bootstrap #{index}"), |row| self.row(row)));
        }
        let references = data[constant.references()].as_chunks().0;
        parts.extend(references.iter().map(|index| self.constant(u16::from_be_bytes(*index))));
        format!("{kind}({})", parts.join(" "))
    }

    pub fn row(&self, cells: &[Cell]) -> String {
        let text = |cell: &Cell| match *cell {
            Cell::Byte(byte) => byte.to_string(),
            Cell::Word(word) => word.to_string(),
            Cell::Constant(index) => self.constant(index),
            Cell::At(place) => format!("at {place}"),
            Cell::To(place) => format!("to {place}"),
            Cell::Frame(kind, place) => format!("frame {kind} at {place}"),
        };
        cells.iter().map(text).collect::<Vec<_>>().join(" ")
    }

    /// With 0 for the index of its constant, which follows it. An `ldc_w` so reads as an `ldc`.
    pub fn instruction(&self, mut instruction: Instruction) -> String {
        if let Instruction::Ldc_w(index) = instruction {
            return format!("{:?} {}", Instruction::Ldc(0), self.constant(index));
        }
        let mut constant = String::new();
        instruction.map_constant(|index| {
            constant = format!(" {}", self.constant(index));
            0
        });
        format!("{instruction:?}{constant}")
    }
}

impl Pool {
    /// The constants past the end of an earlier state of this pool, in words.
    pub fn added_since(&self, earlier: &Self) -> Vec<String> {
        let (values, indices) = (Values::of_pool(self), earlier.0.len()..self.0.len());
        let filled = indices.map(|index| index as u16).filter(|index| self.get(*index).is_some());
        filled.map(|index| values.constant(index)).collect()
    }
}

/// Each instruction's location and text, with the value of its constant in place of the index.
pub fn disassemble(bytes: &[u8], pool: &Pool) -> Outcome<Vec<(i64, String)>> {
    let (code, values) = (Bytecodes::parse(bytes)?, Values::of_pool(pool));
    let line = |(instruction, &[start, end]): (&Instruction, &[u16; 2])| {
        let text = match instruction {
            // With their padding.
            Instruction::Tableswitch { .. } | Instruction::Lookupswitch { .. } => {
                format!("switch {:?}", &bytes[start.into()..end.into()])
            }
            other => values.instruction(other.clone()),
        };
        (start.into(), text)
    };
    Ok(code.instructions.iter().zip(code.offsets.array_windows()).map(line).collect())
}
