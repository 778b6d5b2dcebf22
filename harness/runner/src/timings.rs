//! How long each case last took, so that the next run can start with the slowest.

use jvm_conform_jdk::Cache;
use jvm_conform_results::{CaseResult, replace_file};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

/// Only a hint, so a file that cannot be read or written is passed over.
pub(crate) struct Timings {
    path: PathBuf,
    milliseconds: BTreeMap<String, u64>,
}

impl Timings {
    pub fn load(cache: &Cache) -> Self {
        let path = cache.root().join("timings.json");
        let stored = serde_json::from_slice(&fs::read(&path).unwrap_or_default());
        Self { path, milliseconds: stored.unwrap_or_default() }
    }

    /// A case that has never run may be the slowest.
    pub fn milliseconds(&self, case: &str) -> u64 {
        self.milliseconds.get(case).copied().unwrap_or(u64::MAX)
    }

    pub fn usual(&self, case: &str) -> Option<Duration> {
        self.milliseconds.get(case).copied().map(Duration::from_millis)
    }

    pub fn store(mut self, results: &[CaseResult]) {
        for result in results.iter().filter(|it| !it.launches.is_empty() && it.under.is_empty()) {
            self.milliseconds.insert(result.case.clone(), (result.seconds * 1000.0) as u64);
        }
        let _ =
            replace_file(&self.path, |file| Ok(serde_json::to_writer(file, &self.milliseconds)?));
    }
}
