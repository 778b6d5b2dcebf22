//! What a pause leaves behind.

use std::collections::BTreeMap;
use std::ops::{Add, Sub};

/// What the collector did in a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PauseKind {
    /// A pause that collects the young generation, and in G1's mixed pauses some of the old.
    Young,
    /// The pause that ends concurrent marking.
    Remark,
    /// G1's pause after the remark, which closes a marking cycle.
    Cleanup,
    /// A pause that collects the whole heap.
    Full,
}

/// Some objects, and the sum of their sizes as `GetObjectSize` gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    /// How many objects there are.
    pub objects: u64,
    /// Their own sizes, without what they refer to.
    pub bytes: u64,
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { objects: self.objects + other.objects, bytes: self.bytes + other.bytes }
    }
}

impl Sub for Amount {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { objects: self.objects - other.objects, bytes: self.bytes - other.bytes }
    }
}

/// The memory that was charged to one allocation context.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ContextUsage {
    /// All that was charged since the start or the last `clear`.
    pub allocated: Amount,
    /// The part of it that the collector has not freed, whether reachable or not.
    pub live: Amount,
}

/// The figures at the end of one pause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PauseRecord {
    /// What the collector did in it.
    pub kind: PauseKind,
    /// Whether it was one of G1's mixed pauses, whose `kind` is `Young`. For G1's young pauses that
    /// is unknown before JDK 9, and without the module `jdk.management`.
    pub mixed: Option<bool>,
    /// Each context that has been charged.
    pub contexts: BTreeMap<i32, ContextUsage>,
}

impl PauseRecord {
    /// The figures of a context, which are zero if nothing was charged to it.
    pub fn context(&self, context: i32) -> ContextUsage {
        self.contexts.get(&context).copied().unwrap_or_default()
    }
}
