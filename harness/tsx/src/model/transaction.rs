//! One transaction: the lines it touched, and how to undo and redo its writes.
//!
//! Its instructions write to memory in place, which is isolated only because no other thread runs
//! meanwhile. Before others may, [`Transaction::swap_writes`] takes the writes out again.

use super::{Cause, Ending};
use std::collections::{BTreeMap, BTreeSet};
use std::io;

/// Conflicts and capacity count in lines of this many bytes.
pub const LINE: usize = 64;
/// The most lines that a transaction may write: 32 KiB, a first-level cache.
pub const WRITE_CAPACITY: usize = 512;
/// The most lines that it may touch in any way: 128 KiB. An Emerald Rapids Xeon mostly has room for
/// 64 KiB, and never for 1 MiB.
pub const READ_CAPACITY: usize = 2048;
/// The deepest nesting, counting the outermost transaction.
pub const MAX_DEPTH: u32 = 7;

/// The address space in which a transaction runs.
pub trait Memory {
    /// Fills `bytes` from `address` on.
    fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()>;
    /// Stores `bytes` from `address` on.
    fn write(&mut self, address: u64, bytes: &[u8]) -> io::Result<()>;
}

/// A range of memory that an instruction touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The first byte.
    pub address: u64,
    /// The length in bytes.
    pub size: u64,
    /// Whether the instruction may change it, and does not only read it.
    pub writes: bool,
}

impl Access {
    fn lines(self) -> impl Iterator<Item = u64> {
        let first = self.address - self.address % LINE as u64;
        (first..self.address.saturating_add(self.size)).step_by(LINE)
    }
}

/// An open outermost transaction, with those that are nested in it.
#[derive(Debug)]
pub struct Transaction {
    depth: u32,
    inner: u32,
    touched: BTreeSet<u64>,
    /// The other version of each written line: the old one, or after a swap the new one.
    written: BTreeMap<u64, [u8; LINE]>,
    swapped: bool,
}

impl Transaction {
    /// The outermost `xbegin`.
    pub fn begin() -> Self {
        Self {
            depth: 1,
            inner: 0,
            touched: BTreeSet::new(),
            written: BTreeMap::new(),
            swapped: false,
        }
    }

    /// An inner `xbegin`.
    pub fn nest(&mut self) -> Result<(), Cause> {
        if self.depth == MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        self.depth += 1;
        self.inner += 1;
        Ok(())
    }

    /// An `xend`. Returns whether it is the outermost, which alone commits.
    pub fn end(&mut self) -> bool {
        self.depth -= 1;
        self.depth == 0
    }

    /// Notes an access that is about to happen.
    pub fn touch(&mut self, access: Access, memory: &impl Memory) -> Result<(), Cause> {
        for line in access.lines() {
            if self.touched.insert(line) && self.touched.len() > READ_CAPACITY {
                return Err(Cause::Overflow);
            }
            if access.writes && !self.written.contains_key(&line) {
                if self.written.len() == WRITE_CAPACITY {
                    return Err(Cause::Overflow);
                }
                let mut old = [0; LINE];
                // The write would fault, and a fault aborts.
                memory.read(line, &mut old).map_err(|_| Cause::Interrupt)?;
                self.written.insert(line, old);
            }
        }
        Ok(())
    }

    /// Whether another thread's access aborts this transaction.
    pub fn conflicts_with(&self, access: Access) -> bool {
        access.writes && access.lines().any(|line| self.touched.contains(&line))
    }

    /// All that this transaction writes, as others see it when it commits.
    pub fn writes(&self) -> impl Iterator<Item = Access> {
        self.written.keys().map(|&address| Access { address, size: LINE as u64, writes: true })
    }

    /// Takes the writes out of memory, or puts them back.
    pub fn swap_writes(&mut self, memory: &mut impl Memory) -> io::Result<()> {
        for (&line, other) in &mut self.written {
            let mut current = [0; LINE];
            memory.read(line, &mut current)?;
            // A write that faulted changed nothing, and its line may be read-only.
            if current != *other {
                memory.write(line, other)?;
            }
            *other = current;
        }
        self.swapped = !self.swapped;
        Ok(())
    }

    /// Ends it, and leaves its writes in memory.
    pub fn commit(&mut self, memory: &mut impl Memory) -> io::Result<Ending> {
        if self.swapped {
            self.swap_writes(memory)?;
        }
        Ok(Ending::Committed { inner: self.inner })
    }

    /// Ends it, and leaves memory as it was before its writes.
    pub fn abort(&mut self, cause: Cause, memory: &mut impl Memory) -> io::Result<Ending> {
        if !self.swapped {
            self.swap_writes(memory)?;
        }
        Ok(Ending::Aborted { cause, nested: self.depth > 1 })
    }
}
