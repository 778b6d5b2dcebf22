//! The `Code` attribute of a method.

use super::class_file::{Attributes, Member};
use super::pool::{Pool, Reader, table, words};
use jvm_conform_case::agent::{LineNumber, LocalVariableEntry};
use jvm_conform_case::prelude::*;

pub const NOP: u8 = 0x00;
pub const LDC: u8 = 0x12;
const LDC_W: u8 = 0x13;
const IINC: u8 = 0x84;
const TABLESWITCH: u8 = 0xaa;
const LOOKUPSWITCH: u8 = 0xab;
pub const RETURN: u8 = 0xb1;
const WIDE: u8 = 0xc4;

#[derive(Clone, Default)]
pub struct MethodCode {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytecodes: Vec<u8>,
    /// The start, the end, the handler and the class of each exception handler.
    pub handlers: Vec<[u16; 4]>,
    pub attributes: Attributes,
}

impl MethodCode {
    /// `None` for an abstract or a native method.
    pub fn of(method: &Member, pool: &Pool) -> Outcome<Option<Self>> {
        let Some(mut reader) = method.attributes.get("Code").map(Reader) else { return Ok(None) };
        let ([max_stack, max_locals], length) = (reader.words()?, reader.number(4)?);
        let bytecodes = reader.take(length)?.to_vec();
        let handlers = reader.list(Reader::words)?;
        let attributes = Attributes::read(&mut reader, pool)?;
        reader.end().map(|()| Some(Self { max_stack, max_locals, bytecodes, handlers, attributes }))
    }

    pub fn to_bytes(&self, pool: &mut Pool) -> Vec<u8> {
        let sizes = words(&[self.max_stack, self.max_locals, 0, self.bytecodes.len() as u16]);
        [sizes, self.bytecodes.clone(), table(&self.handlers), self.attributes.to_bytes(pool)]
            .concat()
    }

    pub fn lines(&self) -> Outcome<Vec<LineNumber>> {
        let entry = |[start, line]: [u16; 2]| LineNumber {
            start_location: start.into(),
            line_number: line.into(),
        };
        Ok(self.attributes.rows("LineNumberTable")?.into_iter().map(entry).collect())
    }

    pub fn variables(&self, pool: &Pool) -> Outcome<Vec<LocalVariableEntry>> {
        let generics = self.attributes.rows::<5>("LocalVariableTypeTable")?;
        let entry = |[start, length, name, signature, slot]: [u16; 5]| {
            let generic = generics.iter().find(|row| (row[0], row[4]) == (start, slot));
            Ok(LocalVariableEntry {
                start_location: start.into(),
                length: length.into(),
                name: pool.text(name)?,
                signature: pool.text(signature)?,
                generic_signature: generic.map(|row| pool.text(row[3])).transpose()?,
                slot: slot.into(),
            })
        };
        self.attributes.rows("LocalVariableTable")?.into_iter().map(entry).collect()
    }
}

/// Each instruction's location and text, with the values of its constants in place of indices.
pub fn disassemble(bytecodes: &[u8], pool: &Pool) -> Outcome<Vec<(i64, String)>> {
    let mut reader = Reader(bytecodes);
    let mut instructions = Vec::new();
    while !reader.0.is_empty() {
        let location = bytecodes.len() - reader.0.len();
        let opcode = reader.number(1)? as u8;
        let constant = match opcode {
            LDC => reader.number(1)? as u16,
            LDC_W | 0x14 | 0xb2..=0xbb | 0xbd | 0xc0 | 0xc1 | 0xc5 => reader.word()?,
            _ => 0,
        };
        let length = match opcode {
            0x10 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc | 0xc5 => 1,
            0x11 | IINC | 0x99..=0xa8 | 0xb9 | 0xba | 0xc6 | 0xc7 => 2,
            0xc8 | 0xc9 => 4,
            WIDE if reader.0.first() == Some(&IINC) => 5,
            WIDE => 3,
            TABLESWITCH | LOOKUPSWITCH => switch_length(opcode, location, Reader(reader.0))?,
            0xca.. => fail!("location {location} has the reserved opcode {opcode:#x}"),
            _ => 0,
        };
        let opcode = if opcode == LDC_W { LDC } else { opcode };
        let (constant, operands) = (pool.describe(constant)?, reader.take(length)?);
        instructions.push((location as i64, format!("{opcode:#x} {constant} {operands:?}")));
    }
    Ok(instructions)
}

fn switch_length(opcode: u8, location: usize, mut operands: Reader) -> Outcome<usize> {
    let padding_and_default = 3 - location % 4 + 4;
    operands.take(padding_and_default)?;
    let first = operands.number(4)?;
    if opcode == LOOKUPSWITCH {
        return Ok(padding_and_default + 4 + 8 * first);
    }
    let span = (operands.number(4)? as u32).wrapping_sub(first as u32) as usize;
    Ok(padding_and_default + 8 + 4 * (span + 1))
}
