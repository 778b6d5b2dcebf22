//! What a hunt on one JDK did, beside the results that it keeps.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// A hunt says nothing about a JVM if one in so many of its trials could not show a new defect.
/// The known hangs of a sound JDK cost far fewer.
const ONE_IN: u64 = 5;

/// The counts and the findings of a hunt on one JDK.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HuntRecord {
    /// The version of the JDK that was hunted on.
    pub jdk_version: String,
    /// The seed that chose the trials and their order.
    pub seed: u64,
    /// How long the hunt took.
    pub seconds: f64,
    /// Runs of a case that came to a verdict, without those that looked into a failure.
    pub trials: u64,
    /// Those of the trials that played the scenario of a new seed.
    pub scenarios: u64,
    /// The trials that ended in a skip, which `trials` does not count.
    pub skipped: u64,
    /// Those that were still running at the end.
    pub cut_off: u64,
    /// The trials that ended in a known hang.
    pub hung: u64,
    /// Those that were left out, since their case or their conditions had hung before.
    pub retired: u64,
    /// Whether it ended before its time, as after Ctrl-C.
    pub is_cut_short: bool,
    /// For each pair that the JDK allows, as `a + b`, the trials in which both did something.
    pub pairs: BTreeMap<String, u64>,
    /// For each condition that the JDK allows, the cases in which it did something.
    pub cases_under: BTreeMap<String, u64>,
    /// How often each known defect showed.
    pub known: BTreeMap<String, u64>,
    /// The failures that no known defect explains, one per cause.
    pub findings: Vec<Finding>,
}

impl HuntRecord {
    /// How many trials could not show a new defect, and of how many.
    pub fn undecided(&self) -> (u64, u64) {
        let unfinished = self.retired.saturating_add(self.cut_off);
        (unfinished.saturating_add(self.hung), unfinished.saturating_add(self.trials))
    }

    /// Whether it had all its time and found nothing, but too many trials could not tell.
    pub fn is_inconclusive(&self) -> bool {
        let (undecided, planned) = self.undecided();
        !self.is_cut_short
            && self.findings.is_empty()
            && undecided.saturating_mul(ONE_IN) >= planned
    }
}

/// The failures with one cause. The result that stands for them has the same `cause`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// What its failures have in common.
    pub cause: String,
    /// In how many trials it showed.
    pub seen: u64,
    /// How often that result's `rerun` was repeated, and how often it failed again.
    pub repeated: u32,
    /// How many of the `repeated` runs failed again.
    pub recurred: u32,
    /// Whether each condition and each step was tried for being needless.
    pub is_reduced: bool,
}

/// How far a hunt has got, over all its JDKs.
#[derive(Clone, Copy, Default)]
pub struct HuntStatus {
    /// The time since the hunt began.
    pub elapsed: Duration,
    /// The trials that have come to a verdict.
    pub trials: u64,
    /// The pairs of conditions in which both did something in some trial.
    pub pairs_exercised: usize,
    /// The pairs of conditions that the JDKs allow.
    pub pairs: usize,
    /// The distinct causes of failures so far.
    pub findings: usize,
    /// The findings that are reduced and measured.
    pub settled: usize,
}
