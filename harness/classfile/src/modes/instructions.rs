//! The modes that count single instructions.

use super::{Cell, Mode, Row, ranked};
use crate::{Damage, Method, Opcode};

/// Allocating instructions by type, the top `limit` of each opcode.
pub struct AllocationCount {
    /// The most rows per opcode, or 0 for all.
    pub limit: usize,
}

impl Mode for AllocationCount {
    type Key = (Opcode, String);
    const COLUMNS: &[&str] = &["instruction", "type", "count"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage> {
        for &instruction in
            method.instructions.iter().filter(|instruction| instruction.opcode >= Opcode::NEW)
        {
            if let Some(allocated) = method.allocated_type(instruction)? {
                count((instruction.opcode, allocated));
            }
        }
        Ok(())
    }

    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row> {
        rows_by_opcode(counts, self.limit)
    }
}

/// Invoke instructions by callee, the top `limit` of each opcode.
pub struct InvokeCount {
    /// The most rows per opcode, or 0 for all.
    pub limit: usize,
}

impl Mode for InvokeCount {
    type Key = (Opcode, String);
    const COLUMNS: &[&str] = &["instruction", "method", "count"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage> {
        for &instruction in method.instructions {
            if let Some(callee) = method.callee(instruction)? {
                count((instruction.opcode, callee));
            }
        }
        Ok(())
    }

    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row> {
        rows_by_opcode(counts, self.limit)
    }
}

fn rows_by_opcode(counts: Vec<((Opcode, String), u64)>, limit: usize) -> Vec<Row> {
    let rows = ranked(counts, limit, |(opcode, _)| *opcode).into_iter();
    rows.map(|((opcode, name), count)| {
        vec![Cell::Text(opcode.mnemonic().into()), Cell::Text(name), Cell::Number(count)]
    })
    .collect()
}

/// The top `limit` opcodes.
pub struct InstructionCount {
    /// The most rows, or 0 for all.
    pub limit: usize,
}

impl Mode for InstructionCount {
    type Key = Opcode;
    const COLUMNS: &[&str] = &["instruction", "count"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(Opcode)) -> Result<(), Damage> {
        method.instructions.iter().for_each(|instruction| count(instruction.opcode));
        Ok(())
    }

    fn rows(&self, counts: Vec<(Opcode, u64)>) -> Vec<Row> {
        let rows = ranked(counts, self.limit, |_| ()).into_iter();
        rows.map(|(opcode, count)| {
            vec![Cell::Mnemonics(opcode.mnemonic().into()), Cell::Number(count)]
        })
        .collect()
    }
}
