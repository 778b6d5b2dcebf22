//! The `Code` attribute of a method.

use crate::bytes::{Reader, block, table, words};
use crate::rows::{self, Cell};
use crate::{Attributes, Bytecodes, Instruction, Member, Pool};
use jvm_conform_base::agent::{LineNumber, LocalVariableEntry};
use jvm_conform_base::prelude::*;

/// The room on the stack of assembled code.
const ASSEMBLED_STACK: u16 = 8;
/// The highest local variable that an instruction names without an operand.
const HIGHEST_IMPLIED_SLOT: u16 = 3;

/// A `Code` attribute, taken apart so that it can be edited.
#[derive(Clone, Default)]
pub struct MethodCode {
    /// The greatest depth of the operand stack, in slots.
    pub max_stack: u16,
    /// The number of slots for local variables, with those of the parameters.
    pub max_locals: u16,
    /// The encoded instructions, which [`MethodCode::decode`] reads.
    pub bytecodes: Vec<u8>,
    /// The start, the end, the handler and the class of each exception handler.
    pub handlers: Vec<[u16; 4]>,
    /// Those nested in the `Code` attribute, such as `LineNumberTable`.
    pub attributes: Attributes,
}

impl MethodCode {
    /// `None` for an abstract or a native method.
    pub fn of(method: &Member, pool: &Pool) -> Outcome<Option<Self>> {
        let Some(mut reader) = method.attributes.get("Code").map(Reader) else { return Ok(None) };
        let ([max_stack, max_locals], bytecodes) = (reader.words()?, reader.block()?.to_vec());
        let handlers = reader.list(Reader::words)?;
        let attributes = Attributes::read(&mut reader, pool)?;
        reader.end().map(|()| Some(Self { max_stack, max_locals, bytecodes, handlers, attributes }))
    }

    /// Code without tables, with room for its variables and for a stack of 8.
    pub fn assemble(instructions: &[Instruction]) -> Outcome<Self> {
        let slots = instructions.iter().filter_map(Instruction::slot);
        Ok(Self {
            max_stack: ASSEMBLED_STACK,
            max_locals: slots.fold(HIGHEST_IMPLIED_SLOT, u16::max).saturating_add(2),
            bytecodes: Bytecodes::assemble(instructions)?.0,
            ..Self::default()
        })
    }

    /// The attribute's bytes without its header. Adds the names of nested attributes to the pool.
    pub fn to_bytes(&self, pool: &mut Pool) -> Vec<u8> {
        let sizes = words(&[self.max_stack, self.max_locals]);
        [sizes, block(&self.bytecodes), table(&self.handlers), self.attributes.to_bytes(pool)]
            .concat()
    }

    /// The instructions, and the offset of each.
    pub fn decode(&self) -> Outcome<Bytecodes> {
        Bytecodes::parse(&self.bytecodes)
    }

    /// Puts instructions before the one with the index `at`; jumps to that one pass them by. They
    /// must not jump, and must leave the stack as it was, above which they may use `room` slots.
    pub fn insert(&mut self, at: usize, added: &[Instruction], room: u16) -> Outcome {
        let (old, count) = (self.decode()?, u16::try_from(added.len())?);
        let moved = |index: u16| index + if usize::from(index) < at { 0 } else { count };
        let mut new = old.instructions.clone();
        new.iter_mut().flat_map(Instruction::targets).for_each(|target| *target = moved(*target));
        new.splice(at..at, added.iter().cloned());
        self.max_stack += room;
        self.replace(&old, &new, moved)
    }

    /// Has the handlers and the tables follow each old instruction to the index that `moved` gives.
    pub(crate) fn replace(
        &mut self,
        old: &Bytecodes,
        new: &[Instruction],
        moved: impl Fn(u16) -> u16,
    ) -> Outcome {
        let (bytecodes, offsets) = Bytecodes::assemble(new)?;
        let follow = |offset: &mut u16, user: &str| -> Outcome {
            *offset = offsets[usize::from(moved(old.index_at(*offset, user)?))];
            Ok(())
        };
        for offset in self.handlers.iter_mut().flat_map(|handler| &mut handler[..3]) {
            follow(offset, "handler")?;
        }
        self.bytecodes = bytecodes;
        rows::edit(&mut self.attributes, |name, cell| match cell {
            Cell::At(offset) | Cell::To(offset) | Cell::Frame(_, offset) => follow(offset, name),
            _ => Ok(()),
        })
    }

    /// The `LineNumberTable` in JVMTI's form, which is empty if the attribute is absent.
    pub fn lines(&self) -> Outcome<Vec<LineNumber>> {
        let entry = |[start, line]: [u16; 2]| LineNumber {
            start_location: start.into(),
            line_number: line.into(),
        };
        Ok(self.attributes.rows("LineNumberTable")?.into_iter().map(entry).collect())
    }

    /// The `LocalVariableTable` in JVMTI's form, with the generic signatures joined to it.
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
