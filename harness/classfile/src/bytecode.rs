//! Finds the instructions in a method's code.

use crate::{Damage, Opcode};

/// An instruction at its place in a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Located {
    /// The bytecode index of its first byte.
    pub offset: u16,
    /// For `wide`, the instruction that it widens.
    pub opcode: Opcode,
}

/// Fills `instructions`, each of which then lies wholly inside `code`.
pub fn decode(code: &[u8], instructions: &mut Vec<Located>) -> Result<(), Damage> {
    instructions.clear();
    if code.is_empty() || code.len() > u16::MAX.into() {
        return Err(Damage::new(format_args!("a method has {} bytes of code", code.len())));
    }
    let mut offset = 0;
    while offset < code.len() {
        let (opcode, length) = measure(code, offset)
            .filter(|(_, length)| *length <= code.len() - offset)
            .ok_or_else(|| {
                Damage::new(format_args!("a method has no valid instruction at offset {offset}"))
            })?;
        instructions.push(Located { offset: offset as u16, opcode });
        offset += length;
    }
    Ok(())
}

fn measure(code: &[u8], offset: usize) -> Option<(Opcode, usize)> {
    let opcode = Opcode::from_byte(code[offset])?;
    // A switch's operands are words, aligned from the start of the code.
    let padded = 4 - offset % 4;
    let word = |index: usize| {
        Some(i64::from(i32::from_be_bytes(
            *code.get(offset + padded + 4 * index..)?.first_chunk()?,
        )))
    };
    let switch = |header: usize, words: i64| {
        Some((opcode, padded + 4 * (header + usize::try_from(words).ok()?)))
    };
    match opcode {
        Opcode::TABLESWITCH => switch(4, word(2)? - word(1)?),
        Opcode::LOOKUPSWITCH => switch(2, 2 * word(1)?),
        Opcode::WIDE => {
            let widened = Opcode::from_byte(*code.get(offset + 1)?)
                .filter(|widened| widened.can_be_widened())?;
            Some((widened, 2 * widened.fixed_length()))
        }
        _ => Some((opcode, opcode.fixed_length())),
    }
}
