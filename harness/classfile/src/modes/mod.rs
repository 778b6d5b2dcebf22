//! What can be counted: JarScan's nine modes, with its rows and their order.

mod instructions;
mod methods;
mod sequences;

pub use instructions::{AllocationCount, InstructionCount, InvokeCount};
pub use methods::{MaxMethodSize, MethodLength, MethodSizeHisto};
pub use sequences::{NextInstructionFreq, SequenceCount, SequenceSearch};

use crate::{Damage, Method};
use std::cmp::Reverse;
use std::hash::Hash;

/// One way of counting: what to find in each method, and how to turn the counts into rows.
pub trait Mode: Sync {
    /// What is counted. Memory grows with the number of distinct keys.
    type Key: Hash + Eq + Send;
    /// The name of each cell of a row.
    const COLUMNS: &[&str];

    /// Calls `count` once for each occurrence in the method.
    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage>;

    /// The rows, in an order that does not depend on that of `counts`.
    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row>;
}

/// The result of a scan.
#[derive(Debug, PartialEq, Eq)]
pub struct Table {
    /// The name of each cell of a row.
    pub columns: &'static [&'static str],
    /// In the order in which they are printed.
    pub rows: Vec<Row>,
}

/// One cell per column of its table.
pub type Row = Vec<Cell>;

/// A value in a table. Its kind decides how it is printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    /// JarScan puts it in quotes.
    Text(String),
    /// Instructions, separated by commas, which JarScan leaves bare.
    Mnemonics(String),
    /// A count, a size or an offset.
    Number(u64),
}

/// Sorts by group, then by falling count, then by key, and keeps `limit` per group. 0 keeps all.
fn ranked<K: Ord, G: Ord>(
    mut counts: Vec<(K, u64)>,
    limit: usize,
    group: impl Fn(&K) -> G,
) -> Vec<(K, u64)> {
    counts.sort_unstable_by(|(a, m), (b, n)| {
        (group(a), Reverse(m), a).cmp(&(group(b), Reverse(n), b))
    });
    let (mut current, mut rank) = (None, 0);
    counts.retain(|(key, _)| {
        let before = current.replace(group(key));
        rank = if before == current { rank + 1 } else { 1 };
        limit == 0 || rank <= limit
    });
    counts
}

/// One row for each occurrence, in the order of the keys.
fn listed<K: Ord>(mut counts: Vec<(K, u64)>, row: impl Fn(K) -> Row) -> Vec<Row> {
    counts.sort_unstable();
    counts
        .into_iter()
        .flat_map(|(key, count)| std::iter::repeat_n(row(key), count as usize))
        .collect()
}
