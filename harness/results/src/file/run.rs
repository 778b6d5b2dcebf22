//! How a run was set up, so that a merged file can describe each of its parts.

use crate::{CaseResult, ResultFile};
use serde::{Deserialize, Serialize};

/// The options and the selection of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// Tells the sides of a `diff` apart where nothing else does.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The user's `--vm-option`s, with secrets masked.
    pub vm_options: Vec<String>,
    /// The conditions of all its cases, which a hunt has not.
    pub under: Vec<String>,
    /// The words that chose its cases, which are none for all. Older files do not tell.
    pub selection: Option<Vec<String>>,
    /// How many planned cases have no result, because the run was cut short.
    pub not_run: usize,
    /// Whether its results are those that a hunt kept.
    pub is_hunt: bool,
}

impl RunRecord {
    /// The word in `selection` for a run of the cases that failed in another.
    pub const RERUN: &str = "--rerun-failed";

    pub(crate) fn is_rerun(&self) -> bool {
        self.selection.iter().flatten().any(|word| word == Self::RERUN)
    }

    /// Whether the other fields of a file say as much, so that an older file stays as it was.
    pub(super) fn are_implied(runs: &[Self]) -> bool {
        matches!(runs, [] | [Self { selection: None, .. }])
    }

    /// What sets its JVMs apart from others of the same JDK, such as `with -Xint`.
    pub fn setting(&self) -> String {
        let options = format!("with {}", shell_words::join(&self.vm_options));
        let parts = [
            (!self.vm_options.is_empty()).then_some(options),
            (!self.under.is_empty()).then(|| format!("under {}", self.under.join(", "))),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    }

    /// Which cases it had, if not all.
    pub fn extent(&self) -> String {
        let selection = self.selection.as_ref().filter(|words| !words.is_empty());
        let parts = [
            self.is_hunt.then(|| "a hunt".to_owned()),
            selection.map(|words| format!("only {}", shell_words::join(words))),
            (self.not_run > 0).then(|| format!("cut short, with {} not run", self.not_run)),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }
}

impl ResultFile {
    pub(crate) fn run_of(&self, result: &CaseResult) -> Option<&RunRecord> {
        self.runs.get(result.run)
    }

    /// Gives a file of an older release the record that its other fields imply.
    pub fn imply_run(&mut self) {
        if self.runs.is_empty() {
            let mut conditions = self.results.iter().map(|result| &result.under);
            let common = conditions.next().filter(|first| conditions.all(|it| it == *first));
            self.runs.push(RunRecord {
                vm_options: self.vm_options.clone(),
                under: common.filter(|_| self.hunts.is_empty()).cloned().unwrap_or_default(),
                not_run: self.not_run,
                is_hunt: !self.hunts.is_empty(),
                ..RunRecord::default()
            });
        }
    }

    /// Takes over the records of a file whose results are about to be added. Equal ones, such as
    /// those of a run's shards, become one.
    pub(super) fn adopt_runs(&mut self, other: &mut Self) {
        if !self.results.is_empty() {
            self.imply_run();
        }
        other.imply_run();
        let place = |run: RunRecord| {
            let equal = self.runs.iter().position(|known| *known == run && run.not_run == 0);
            equal.unwrap_or_else(|| {
                self.runs.push(run);
                self.runs.len() - 1
            })
        };
        let places = Vec::from_iter(other.runs.drain(..).map(place));
        for result in &mut other.results {
            result.run = places.get(result.run).copied().unwrap_or_default();
        }
    }
}
