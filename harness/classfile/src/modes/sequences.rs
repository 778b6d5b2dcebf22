//! The modes about sequences of instructions.

use super::methods::MethodName;
use super::{Cell, Mode, Row, listed, ranked};
use crate::{Damage, Located, Method, Opcode};

/// Visits the sequence of `length` instructions from each instruction on, by JarScan's rules:
/// `goto` is followed, other branches fall through, a return or throw ends a sequence, and `jsr`
/// and `ret` void it. A `goto` back into the sequence repeats itself.
fn sequences(
    method: &Method,
    length: usize,
    mut visit: impl FnMut(Located, &[Opcode]) -> Result<(), Damage>,
) -> Result<(), Damage> {
    let (mut visited, mut opcodes) = (Vec::new(), Vec::new());
    for (start, first) in method.instructions.iter().enumerate() {
        visited.clear();
        opcodes.clear();
        let mut index = start;
        while let Some(&instruction) = method.instructions.get(index) {
            if matches!(instruction.opcode, Opcode::JSR | Opcode::JSR_W | Opcode::RET) {
                break;
            }
            visited.push(index);
            opcodes.push(instruction.opcode);
            if opcodes.len() == length {
                visit(*first, &opcodes)?;
            }
            if opcodes.len() >= length || instruction.opcode.leaves_method() {
                break;
            }
            index = match method.jump_target(instruction)? {
                Some(target) if visited.contains(&target) => index,
                target => target.unwrap_or(index + 1),
            };
        }
    }
    Ok(())
}

/// How often each sequence of `length` instructions occurs.
pub struct SequenceCount {
    /// The number of instructions in a sequence.
    pub length: usize,
}

impl Mode for SequenceCount {
    type Key = Vec<Opcode>;
    const COLUMNS: &[&str] = &["sequence", "count"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage> {
        sequences(method, self.length, |_, opcodes| {
            count(opcodes.to_vec());
            Ok(())
        })
    }

    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row> {
        let spelt = |opcodes: Self::Key| {
            opcodes.into_iter().map(Opcode::mnemonic).collect::<Vec<_>>().join(",")
        };
        let counts = counts.into_iter().map(|(opcodes, count)| (spelt(opcodes), count)).collect();
        ranked(counts, 0, |_| ())
            .into_iter()
            .map(|(sequence, count)| vec![Cell::Mnemonics(sequence), Cell::Number(count)])
            .collect()
    }
}

/// For each opcode, the top `limit` opcodes that follow it.
pub struct NextInstructionFreq {
    /// The most rows per first opcode, or 0 for all.
    pub limit: usize,
}

impl Mode for NextInstructionFreq {
    type Key = [Opcode; 2];
    const COLUMNS: &[&str] = &["instruction", "next", "count"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage> {
        sequences(method, 2, |_, pair| {
            count([pair[0], pair[1]]);
            Ok(())
        })
    }

    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row> {
        let counts =
            counts.into_iter().map(|(pair, count)| (pair.map(Opcode::mnemonic), count)).collect();
        let rows = ranked(counts, self.limit, |[first, _]| *first).into_iter();
        rows.map(|([first, next], count)| {
            vec![Cell::Mnemonics(first.into()), Cell::Mnemonics(next.into()), Cell::Number(count)]
        })
        .collect()
    }
}

/// Each place where a sequence starts.
pub struct SequenceSearch {
    /// The opcodes to look for, in order.
    pub sequence: Vec<Opcode>,
}

impl Mode for SequenceSearch {
    type Key = (String, u16);
    const COLUMNS: &[&str] = &["method", "offset"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage> {
        sequences(method, self.sequence.len(), |first, opcodes| {
            if opcodes == self.sequence {
                count((MethodName::of(method)?.full, first.offset));
            }
            Ok(())
        })
    }

    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row> {
        // JarScan orders the offsets as text.
        let counts = counts
            .into_iter()
            .map(|((method, offset), count)| ((method, offset.to_string(), offset), count));
        listed(counts.collect(), |(method, _, offset)| {
            vec![Cell::Text(method), Cell::Number(offset.into())]
        })
    }
}
