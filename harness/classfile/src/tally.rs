//! Adds up what a mode counts, class by class.

use crate::class::Class;
use crate::modes::{Mode, Table};
use crate::{Damage, Located, overlong};
use foldhash::HashMap;

/// One mode's counts over the classes added so far.
pub struct Tally<'a, M: Mode> {
    mode: &'a M,
    counts: HashMap<M::Key, u64>,
    /// The counts of the class at hand, which are dropped if it turns out damaged.
    pending: HashMap<M::Key, u64>,
    instructions: Vec<Located>,
}

impl<'a, M: Mode> Tally<'a, M> {
    /// A tally of no classes yet.
    pub fn new(mode: &'a M) -> Self {
        Self {
            mode,
            counts: HashMap::default(),
            pending: HashMap::default(),
            instructions: Vec::new(),
        }
    }

    /// Counts a class file whole, or not at all.
    pub fn add(&mut self, class_file: &[u8]) -> Result<(), Damage> {
        self.add_if(class_file, |_| true)
    }

    /// Likewise, if `wanted` takes the class's name.
    pub fn add_if(
        &mut self,
        class_file: &[u8],
        wanted: impl FnOnce(&str) -> bool,
    ) -> Result<(), Damage> {
        let shortened;
        let class = match Class::parse(class_file) {
            Ok(class) => class,
            Err(damage) => {
                shortened = overlong::shortened(class_file).ok_or(damage)?;
                Class::parse(&shortened)?
            }
        };
        if !wanted(&class.name) {
            return Ok(());
        }
        self.pending.clear();
        let mut count = |key| *self.pending.entry(key).or_default() += 1;
        class.methods(&mut self.instructions, |method| self.mode.visit(method, &mut count))?;
        add_all(&mut self.counts, self.pending.drain());
        Ok(())
    }

    #[cfg(feature = "inputs")]
    pub(crate) fn merge(mut self, other: Self) -> Self {
        add_all(&mut self.counts, other.counts);
        self
    }

    /// Has the mode sort and format the counts.
    pub fn into_table(self) -> Table {
        Table { columns: M::COLUMNS, rows: self.mode.rows(self.counts.into_iter().collect()) }
    }
}

fn add_all<K: std::hash::Hash + Eq>(
    counts: &mut HashMap<K, u64>,
    more: impl IntoIterator<Item = (K, u64)>,
) {
    for (key, count) in more {
        *counts.entry(key).or_default() += count;
    }
}
