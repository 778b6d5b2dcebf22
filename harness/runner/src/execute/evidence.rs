//! What a case leaves behind as it runs.

use super::condition_counts::ConditionCounts;
use super::launched::Launched;
use crate::snapshots::Output;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use tempfile::TempDir;

#[derive(Default)]
pub struct Evidence {
    /// Has the files of its launches.
    pub folder: Option<TempDir>,
    /// How many JVMs of its own it has started.
    pub started: usize,
    pub launches: Vec<Launched>,
    pub observed: BTreeMap<String, String>,
    pub condition_counts: ConditionCounts,
    /// The text that it compared with its snapshot.
    pub snapshot: Option<Output>,
    /// The parts of the cache on which the verdict rests.
    pub products: BTreeSet<PathBuf>,
}
